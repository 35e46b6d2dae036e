import type { App, Context } from '../context.js';
import { addOperationRoutes } from '../operation-routes.js';

export function addAlertRoutes(app: App, context: Context): void {
  addOperationRoutes(app, context, 'Alerts and the feed', [
    ['GET', '/api/alerts', 'getAlertRules', 'List the alert rules'],
    ['GET', '/api/alerts/:name', 'getAlertRule', 'Read an alert rule'],
    ['PUT', '/api/alerts/:name', 'setAlertRule', 'Create or replace an alert rule'],
    ['DELETE', '/api/alerts/:name', 'deleteAlertRule', 'Delete an alert rule'],
    ['POST', '/api/alerts/:name/test', 'testAlertRule', "Send a test to a rule's receivers"],
    ['GET', '/api/deliveries', 'getDeliveries', 'List mails and webhook calls, newest first'],
    ['POST', '/api/deliveries/:id/retry', 'retryDelivery', 'Try a delivery again now'],
    ['GET', '/api/unserved-job-types', 'getUnservedJobTypes', 'List job types with ready jobs and no worker'],
    ['GET', '/api/feed', 'readFeed', 'Read committed events from a cursor'],
  ]);
}
