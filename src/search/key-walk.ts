// The keys of every instance that a filter finds. A page of a search is also counted and described, which takes
// several times as long.
import { type Kysely, sql } from 'kysely';
import { formatKey, type ProcessInstance } from '../protocol/index.js';
import type { Tables } from '../store/index.js';
import { readFilter } from './filter.js';
import { INSTANCES } from './resources/instances.js';
import { filterSql, isExact, type Sql } from './sql-filter.js';

export type InstanceKeys = Pick<ProcessInstance, 'processInstanceKey' | 'processDefinitionKey'>;

export interface KeyPage {
  readonly items: InstanceKeys[];
  /** Where the same filter carries on. Undefined after the last page. */
  readonly after: string | undefined;
}

/** Undefined for a filter that needs histories. */
export function instancesSql(tenant: string, given: Readonly<Record<string, unknown>>): Sql | undefined {
  const filter = readFilter(INSTANCES.fields, given);
  if (INSTANCES.historyFilters?.some((historyFilter) => historyFilter.compile(given))) return undefined;
  return [filter.conditions, ...filter.alternatives].flat().every(isExact)
    ? filterSql(tenant, filter)
    : undefined;
}

export async function readKeyPage(
  db: Kysely<Tables>,
  where: Sql,
  limit: number,
  after = '0',
): Promise<KeyPage> {
  const { rows } = await sql<{ id: number; definition_key: number }>`
    select id, definition_key from instance where ${where} and id > ${Number(after)}
    order by id limit ${sql.lit(limit)}`.execute(db);
  return {
    items: rows.map(({ id, definition_key }) => ({
      processInstanceKey: formatKey(id, 0),
      processDefinitionKey: String(definition_key),
    })),
    after: rows[limit - 1]?.id.toString(),
  };
}
