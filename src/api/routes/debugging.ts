import type { App, Context } from '../context.js';
import { addOperationRoutes } from '../operation-routes.js';

const ALL = '/api/debug-sessions';
const ONE = `${ALL}/:id`;

export function addDebugRoutes(app: App, context: Context): void {
  addOperationRoutes(app, context, 'Debugger', [
    ['POST', ALL, 'openDebugSession', 'Debug a model, a copy of an instance, or a finding'],
    ['GET', ALL, 'getDebugSessions', "List the caller's debugging sessions"],
    ['GET', ONE, 'getDebugSession', 'Get the view of a session'],
    ['DELETE', ONE, 'closeDebugSession', 'Close a session'],
    ['POST', `${ONE}/commands`, 'commandDebugSession', 'Step, run, pause, edit or give a result'],
    ['POST', `${ONE}/evaluation`, 'evaluateInDebugSession', 'Evaluate FEEL where a token stands'],
    ['GET', `${ONE}/history`, 'getDebugHistory', 'Get the whole history of a session'],
    ['GET', `${ONE}/xml`, 'getDebugXml', 'Get the model of a process in a session'],
  ]);
}
