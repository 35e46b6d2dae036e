import type { App, Context } from '../context.js';
import { addOperationRoutes } from '../operation-routes.js';

export function addBatchRoutes(app: App, context: Context): void {
  addOperationRoutes(app, context, 'Batches', [
    ['POST', '/api/batches/preview', 'previewBatch', 'Count the instances that a batch would take'],
    ['POST', '/api/batches', 'createBatch', 'Repair many instances'],
    ['POST', '/api/batches/search', 'searchBatches', 'Search batches'],
    ['GET', '/api/batches/:key', 'getBatch', 'Get a batch and its progress'],
    ['GET', '/api/batches/:key/request', 'getBatchRequest', "Get a batch's repair and filter"],
    ['POST', '/api/batches/:key/outcomes/search', 'searchBatchOutcomes', 'Get the outcome for each instance'],
    ['POST', '/api/batches/:key/pause', 'pauseBatch', 'Pause a batch'],
    ['POST', '/api/batches/:key/resumption', 'resumeBatch', 'Resume a batch'],
    ['POST', '/api/batches/:key/cancellation', 'cancelBatch', 'Cancel a batch'],
    ['GET', '/api/incident-groups', 'getIncidentGroups', 'Group the open incidents by cause'],
  ]);
}
