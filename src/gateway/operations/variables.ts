import { z } from 'zod';
import { type SearchResult, toVariables, type VariableRecord } from '../../protocol/index.js';
import { type SearchInput, truncated, VARIABLE_RECORDS } from '../../search/index.js';
import { BY_KEY, KEY, VARIABLES, withinTenant } from './input.js';
import { committed, operation, type OperationTable, type Principal, type Services } from './operation.js';

export async function findVariables(
  { search }: Services,
  { tenant }: Principal,
  query: SearchInput,
  { truncate }: { truncate: boolean },
): Promise<SearchResult<VariableRecord>> {
  const { items, page } = await search.find(VARIABLE_RECORDS, tenant, withinTenant(tenant, query));
  return { items: items.map((item) => (truncate ? truncated(item) : { ...item, isTruncated: false })), page };
}

export const VARIABLE_OPERATIONS: OperationTable<'getVariables' | 'setVariables' | 'searchVariables'> = {
  getVariables: operation(BY_KEY, ({ search }, { tenant }, { key }) => search.variables(tenant, key)),
  setVariables: operation(
    z.strictObject({
      key: KEY,
      variables: VARIABLES.refine((given) => given !== undefined && given !== null, 'expected an object'),
      local: z.boolean().optional(),
    }),
    ({ ownership }, { tenant }, { key, variables, local = false }) =>
      committed((reply) => ownership.runtime.setVariables(tenant, key, toVariables(variables), local, reply)),
  ),
  searchVariables: operation(VARIABLE_RECORDS.querySchema, (services, principal, query) =>
    findVariables(services, principal, query, { truncate: true }),
  ),
};
