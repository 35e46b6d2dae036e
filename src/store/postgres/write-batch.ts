// A batch is one statement: one round trip, and no moment at which a frozen node could be holding its locks.
import { PARTITION_COUNT_MAX } from '../../protocol/index.js';
import type { Batch } from '../batch.js';
import {
  BULK_WRITES,
  type BulkWrite,
  type ColumnType,
  conflictClause,
  type WriteName,
} from '../bulk-writes.js';
import { type Claim, FencedError, type JournalEntry } from '../store.js';
import type { Pool } from './pool.js';

const ARRAY_TYPES: Record<ColumnType, string> = { integer: 'int8[]', text: 'text[]', bytes: 'bytea[]' };

// The lock makes a takeover wait for this commit, and a write that waited for a takeover sees the new epoch.
// Writes and claims both lock in the order of ids, so they cannot deadlock.
const FENCE = `fence as (
  select count(*) = cardinality($1::int8[]) as holds from (
    select from partition where epoch * ${PARTITION_COUNT_MAX} + id = any($1::int8[]) and owner is not null
    order by id for share
  ) locked
)`;

/** One for each combination of writes that has occurred. */
const statements = new Map<string, { name: string; text: string }>();

export async function writeBatch(pool: Pool, { claims, writes, buffer }: Batch): Promise<ArrayBuffer> {
  const values: unknown[] = [
    `{${claims.map((claim) => claim.epoch * PARTITION_COUNT_MAX + claim.partition).join()}}`,
  ];
  for (const { offsets } of writes) {
    for (let index = 1; index < offsets.length; index++) {
      const start = offsets[index - 1] as number;
      values.push(Buffer.from(buffer, start, (offsets[index] as number) - start));
    }
  }
  const { name, text } = statementFor(writes.map((write) => write.name));
  const { rows } = await pool.query<{ holds: boolean }>({ name, text, values });
  if (rows[0]?.holds !== true) throw fenced(claims);
  return buffer;
}

/** The same fence without arrays or a result row, which saves a sixth of a small append's time. */
export async function appendOne(pool: Pool, entry: JournalEntry): Promise<void> {
  const { rowCount } = await pool.query({
    name: 'append_one',
    text: `insert into journal (partition_id, position, records)
      select id, $3, $4 from partition where id = $1 and epoch = $2 and owner is not null for share`,
    values: [entry.partition, entry.epoch, entry.position, entry.records],
  });
  if (rowCount !== 1) throw fenced([entry]);
}

function fenced(claims: readonly Claim[]): FencedError {
  const shown = claims.map(({ partition, epoch }) => `partition ${partition} at epoch ${epoch}`);
  return new FencedError(`A claim is no longer held, among: ${shown.join(', ')}`);
}

function statementFor(names: readonly WriteName[]): { name: string; text: string } {
  const combination = names.join();
  let statement = statements.get(combination);
  if (statement === undefined) {
    statement = { name: `write_${statements.size}`, text: combine(names.map((name) => BULK_WRITES[name])) };
    statements.set(combination, statement);
  }
  return statement;
}

function combine(writes: readonly BulkWrite<never>[]): string {
  let parameterCount = 1;
  const steps = writes.map((write, index) => {
    const arrays = Object.values(write.columns).map(
      ({ type }) => `$${++parameterCount}::${ARRAY_TYPES[type]}`,
    );
    // The parts of a statement run in no set order, unless one reads another's result.
    const deletion = writes
      .slice(0, index)
      .findIndex(({ table, action }) => table === write.table && action === 'delete');
    const afterDeletion = deletion === -1 ? '' : ` and (select count(*) from step_${deletion}) >= 0`;
    return `step_${index} as (${stepOf(write, arrays, `(select holds from fence)${afterDeletion}`)})`;
  });
  return `with ${[FENCE, ...steps].join(',\n')}\nselect holds from fence`;
}

function stepOf(write: BulkWrite<never>, arrays: readonly string[], condition: string): string {
  const names = Object.keys(write.columns).join(', ');
  // In the select list, `unnest` hands rows on as it goes. In `from` it would first copy them all to a store.
  const rows = `select ${arrays.map((array) => `unnest(${array})`).join(', ')}`;
  switch (write.action) {
    case 'insert':
      return `insert into ${write.table} (${names}) ${rows} where ${condition} ${conflictClause(write)}`;
    case 'delete':
      return `delete from ${write.table} where ${names} = any(${arrays.join()}) and ${condition} returning 1`;
    case 'trim':
      // Starts at the previous checkpoint, which is the one this statement sees, so as not to walk over
      // the dead entries that wait for vacuum. `offset 0` keeps it one index range for each partition.
      return `delete from journal where ${condition} and ctid = any(array(
        select entry.ctid from (${rows}) upto (${names}), lateral (
          select ctid from journal j
          where j.partition_id = upto.partition_id and j.position <= upto.position and j.position >
            coalesce((select position from checkpoint c where c.partition_id = upto.partition_id), 0)
          offset 0
        ) entry
      ))`;
  }
}
