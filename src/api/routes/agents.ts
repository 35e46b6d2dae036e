import type { App, Context } from '../context.js';
import { addOperationRoutes } from '../operation-routes.js';

export function addAgentRoutes(app: App, context: Context): void {
  addOperationRoutes(app, context, 'Tool agents', []);
}
