import { INCIDENTS } from '../../search/index.js';
import { BY_KEY } from './input.js';
import { done, operation, type OperationTable, reading, searching } from './operation.js';

export const INCIDENT_OPERATIONS: OperationTable<'getIncident' | 'searchIncidents' | 'resolveIncident'> = {
  getIncident: reading(INCIDENTS),
  searchIncidents: searching(INCIDENTS),
  resolveIncident: operation(BY_KEY, ({ repairs }, principal, { key }, requestId) =>
    done(repairs.resolveIncident(principal, key, { requestId })),
  ),
};
