import type { App, Context } from '../context.js';
import { addOperationRoutes } from '../operation-routes.js';

export function addAlertRoutes(app: App, context: Context): void {
  addOperationRoutes(app, context, 'Alerts and the feed', []);
}
