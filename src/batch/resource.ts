// A batch as callers see it.
import { type Kysely, type RawBuilder, sql } from 'kysely';
import { type Batch, TidemillError } from '../protocol/index.js';
import { column, dateColumn, type Searchable, searchable } from '../search/index.js';
import type { Tables } from '../store/index.js';

const count = (value: RawBuilder<unknown>) =>
  ({ kind: 'integer', column: { sql: sql`(${value})` } }) as const;

export const BATCHES: Searchable<Batch> = searchable<Batch>({
  noun: 'batch',
  table: 'batch',
  key: 'batchKey',
  age: ['startDate', 'batchKey'],
  fields: {
    batchKey: { kind: 'key', column: column('key') },
    kind: { kind: 'text', column: column('kind') },
    state: { kind: 'text', values: ['RUNNING', 'PAUSED', 'COMPLETED', 'CANCELED'], column: column('state') },
    isSelecting: {
      kind: 'flag',
      column: {
        sql: sql`(case when selection is null then 0 else 1 end)`,
        toStored: Number,
        fromStored: Boolean,
      },
    },
    totalCount: count(sql`total_count`),
    doneCount: count(sql`finished_count - refused_count`),
    refusedCount: count(sql`refused_count`),
    notRunCount: count(sql`total_count - finished_count`),
    runningCount: count(sql`claimed_count - finished_count`),
    ratePerSecond: { kind: 'integer', nullable: true, column: column('rate') },
    username: { kind: 'text', column: column('username') },
    reason: { kind: 'text', nullable: true, column: column('reason') },
    startDate: { kind: 'date', column: dateColumn('start_time') },
    endDate: { kind: 'date', nullable: true, column: dateColumn('end_time') },
    tenantId: { kind: 'text', column: column('tenant') },
  },
});

export function noSuchBatch(key: string): TidemillError {
  return new TidemillError('NOT_FOUND', `There is no batch with the key ${key}`);
}

/** Not by `Search`, which would force a checkpoint for each look at a batch's progress. */
export async function readBatch(db: Kysely<Tables>, tenant: string, key: string): Promise<Batch> {
  const columns = Object.entries(BATCHES.fields).flatMap(([name, field]) =>
    field.column ? { name, ...field.column } : [],
  );
  const { rows } = await sql<Record<string, string | number | null>>`
    select ${sql.join(columns.map((each) => sql`${each.sql} as ${sql.id(each.name)}`))}
    from batch where key = ${key} and tenant = ${tenant}`.execute(db);
  const [row] = rows;
  if (!row) throw noSuchBatch(key);
  const members = columns.map(({ name, fromStored }) => [
    name,
    fromStored ? fromStored(row[name] ?? null) : row[name],
  ]);
  return Object.fromEntries(members) as Batch;
}
