// Reads whose cost does not grow with the table.
import { type RawBuilder, sql } from 'kysely';
import type { Store } from '../../store/index.js';
import { ALERT_LIMITS } from './rule.js';

export type Condition = RawBuilder<unknown>;

/** Declares `hop(value, n)`: a column's distinct texts, at one probe of an index each. The last may be null. */
export function hops(
  table: string,
  column: string,
  where: Condition,
  after: string,
  limit: number,
): Condition {
  const [from, name] = [sql.table(table), sql.ref(column)];
  const next = (previous: Condition): Condition =>
    sql`(select ${name} from ${from} where ${where} and ${name} > ${previous} order by ${name} limit 1)`;
  return sql`with recursive hop(value, n) as (
    select ${next(sql`${after}`)}, 1
    union all
    select ${next(sql`hop.value`)}, n + 1 from hop where value is not null and n < ${limit}
  )`;
}

export async function countUpToLimit(
  store: Store,
  table: string,
  where: Condition,
): Promise<{ count: number; hasMore: boolean }> {
  const { countMax } = ALERT_LIMITS;
  const { rows } = await sql<{ count: number }>`select count(*) as count
    from (select 1 from ${sql.table(table)} where ${where} limit ${sql.lit(countMax + 1)}) counted`.execute(
    store.reads,
  );
  const count = rows[0]?.count ?? 0;
  return { count: Math.min(count, countMax), hasMore: count > countMax };
}
