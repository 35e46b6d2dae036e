import { INSTANCES } from '../../search/index.js';
import { BY_KEY, withinTenant } from './input.js';
import { committed, operation, type OperationTable } from './operation.js';

export const INSTANCE_OPERATIONS: OperationTable<
  'getInstance' | 'getHistory' | 'searchInstances' | 'cancelInstance'
> = {
  getInstance: operation(BY_KEY, ({ search }, { tenant }, { key }) => search.get(INSTANCES, tenant, key)),
  getHistory: operation(BY_KEY, ({ search }, { tenant }, { key }) => search.history(tenant, key)),
  searchInstances: operation(INSTANCES.querySchema, ({ search }, { tenant }, query) =>
    search.find(INSTANCES, tenant, withinTenant(tenant, query)),
  ),
  cancelInstance: operation(BY_KEY, ({ ownership }, { tenant }, { key }) =>
    committed((reply) => ownership.runtime.cancelInstance(tenant, key, reply)),
  ),
};
