import type { App, Context } from '../context.js';
import { addOperationRoutes } from '../operation-routes.js';

export function addAgentRoutes(app: App, context: Context): void {
  addOperationRoutes(app, context, 'Secrets', [
    ['GET', '/api/secrets', 'getSecrets', 'List the secrets, without their values'],
    ['PUT', '/api/secrets/:name', 'setSecret', 'Set a secret'],
    ['DELETE', '/api/secrets/:name', 'deleteSecret', 'Delete a secret'],
  ]);
}
