// Narrows a search by variable to the instances that the index names, for the versions that mark it searchable.
import { sql } from 'kysely';
import type { Catalog } from '../catalog/index.js';
import { indexedText } from '../protocol/index.js';
import type { Store } from '../store/index.js';
import type { Filter } from './filter.js';
import { anyOf, type Sql } from './sql-filter.js';
import { variableConditionsOf } from './variables-filter.js';

/** The versions that the search can concern. Only one whose text has the word needs to be compiled. */
async function versionsOf(
  store: Store,
  tenant: string,
  { conditions }: Filter,
): Promise<{ key: number; mayMark: number }[]> {
  let query = store.reads
    .selectFrom('definition')
    .select(['key', sql<number>`case when source like '%searchable%' then 1 else 0 end`.as('mayMark')])
    .where('tenant', '=', tenant)
    .where('kind', '=', 'process');
  for (const { name, operator, operand } of conditions) {
    if (operator !== '$in' || operand.length === 0) continue;
    if (name === 'processDefinitionId') query = query.where('id', 'in', operand as string[]);
    const keys = name === 'processDefinitionKey' ? operand.map(Number).filter(Number.isSafeInteger) : [];
    if (keys.length > 0) query = query.where('key', 'in', keys);
  }
  return query.execute();
}

/** Tests that let through every match. The scan still compares the values themselves. */
export async function narrowByIndex(
  store: Store,
  catalog: Catalog,
  tenant: string,
  filter: Filter,
  variables: unknown,
): Promise<Sql[]> {
  const equalities = variableConditionsOf(variables).flatMap(({ name, operator, operand }) =>
    operator === '$in' && operand.length > 0 ? { name, operand } : [],
  );
  if (equalities.length === 0) return [];
  const versions = await versionsOf(store, tenant, filter);
  await catalog.load(versions.filter(({ mayMark }) => mayMark).map(({ key }) => key));
  return equalities.flatMap(({ name, operand }) => {
    const unmarked = versions.filter(
      ({ key, mayMark }) => !mayMark || !catalog.get(key).process.root.declarations?.get(name)?.searchable,
    );
    if (unmarked.length === versions.length) return [];
    const values = sql.join(operand.map((value) => indexedText(String(value))));
    const indexed = sql`id in (select instance_id from variable where name = ${name} and value in (${values}))`;
    return unmarked.length === 0
      ? indexed
      : anyOf([indexed, sql`definition_key in (${sql.join(unmarked.map(({ key }) => sql.lit(key)))})`]);
  });
}
