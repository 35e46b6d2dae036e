import { INCIDENTS } from '../../search/index.js';
import { BY_KEY, withinTenant } from './input.js';
import { committed, operation, type OperationTable } from './operation.js';

export const INCIDENT_OPERATIONS: OperationTable<'getIncident' | 'searchIncidents' | 'resolveIncident'> = {
  getIncident: operation(BY_KEY, ({ search }, { tenant }, { key }) => search.get(INCIDENTS, tenant, key)),
  searchIncidents: operation(INCIDENTS.querySchema, ({ search }, { tenant }, query) =>
    search.find(INCIDENTS, tenant, withinTenant(tenant, query)),
  ),
  resolveIncident: operation(BY_KEY, ({ ownership }, { tenant }, { key }) =>
    committed((reply) => ownership.runtime.resolveIncident(tenant, key, reply)),
  ),
};
