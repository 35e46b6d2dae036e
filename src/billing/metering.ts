// Reads what the checkpoints have metered.
import { sql } from 'kysely';
import type { Span } from './calendar.js';
import type { Use } from './pricer.js';
import type { Db } from './terms.js';

const total = (column: string): ReturnType<typeof sql<number>> =>
  sql<number>`cast(sum(${sql.ref(column)}) as bigint)`;

/** By the start of each quarter that has any. */
export async function readUses(
  db: Db,
  tenant: string,
  { start, end }: Span,
  processId?: string,
): Promise<Map<number, Use[]>> {
  const rows = await db
    .selectFrom('usage')
    .select([
      'period',
      'process_id as processId',
      total('started').as('instances'),
      total('tasks').as('tasks'),
      total('work_ms').as('workMs'),
      total('bytes').as('bytes'),
    ])
    .where('tenant', '=', tenant)
    .where('period', '>=', start)
    .where('period', '<', end)
    .$if(processId !== undefined, (query) => query.where('process_id', '=', processId as string))
    .groupBy(['period', 'process_id'])
    .orderBy('period')
    .orderBy('process_id')
    .execute();
  const uses = new Map<number, Use[]>();
  for (const row of rows) if (!uses.get(row.period)?.push(row)) uses.set(row.period, [row]);
  return uses;
}

/** Each process's bytes at a time, counted on from the last month that was closed before it. */
export async function readStored(db: Db, tenant: string, time: number): Promise<Map<string, number>> {
  const closed = await db
    .selectFrom('statement')
    .select(['end_time', 'stored'])
    .where('tenant', '=', tenant)
    .where('end_time', '<=', time)
    .orderBy('period', 'desc')
    .limit(1)
    .executeTakeFirst();
  const added = await db
    .selectFrom('usage')
    .select(['process_id', total('bytes').as('bytes')])
    .where('tenant', '=', tenant)
    .where('period', '>=', closed?.end_time ?? Number.MIN_SAFE_INTEGER)
    .where('period', '<', time)
    .groupBy('process_id')
    .orderBy('process_id')
    .execute();
  const stored = new Map(JSON.parse(closed?.stored ?? '[]') as [string, number][]);
  for (const { process_id, bytes } of added) stored.set(process_id, (stored.get(process_id) ?? 0) + bytes);
  return stored;
}
