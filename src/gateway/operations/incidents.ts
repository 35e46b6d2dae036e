import { INCIDENTS } from '../../search/index.js';
import { BY_KEY } from './input.js';
import { committed, operation, type OperationTable, reading, searching } from './operation.js';

export const INCIDENT_OPERATIONS: OperationTable<'getIncident' | 'searchIncidents' | 'resolveIncident'> = {
  getIncident: reading(INCIDENTS),
  searchIncidents: searching(INCIDENTS),
  resolveIncident: operation(BY_KEY, ({ ownership }, { tenant }, { key }) =>
    committed((reply) => ownership.runtime.resolveIncident(tenant, key, reply)),
  ),
};
