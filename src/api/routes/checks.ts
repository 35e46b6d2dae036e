import type { App, Context } from '../context.js';
import { addOperationRoutes } from '../operation-routes.js';

export function addCheckRoutes(app: App, context: Context): void {
  addOperationRoutes(app, context, 'Checks', [
    ['POST', '/api/checks', 'check', 'Check models without deploying them'],
  ]);
}
