import type { App, Context } from '../context.js';
import { addOperationRoutes } from '../operation-routes.js';

export function addInboxRoutes(app: App, context: Context): void {
  addOperationRoutes(app, context, 'Inbox', []);
}
