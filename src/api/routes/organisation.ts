import type { App, Context } from '../context.js';
import { addOperationRoutes } from '../operation-routes.js';

export function addOrganisationRoutes(app: App, context: Context): void {
  addOperationRoutes(app, context, 'Organisation', []);
}
