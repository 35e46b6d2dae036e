import type { Batch, PackedWrite } from '../batch.js';
import { BULK_WRITES, type BulkWrite, conflictClause } from '../bulk-writes.js';
import { type Cell, ColumnReader } from '../packing.js';
import type { Claim } from '../store.js';
import type { Connection } from './connection.js';
import { BEGIN_WRITE } from './messages.js';

const STATEMENTS = new Map(
  Object.entries<BulkWrite<never>>(BULK_WRITES).map(([name, write]) => [name, statementOf(write)]),
);

/** Returns the first claim that is out of date, if there is one, having written nothing. */
export function writeBatch(connection: Connection, batch: Batch): Claim | undefined {
  connection.prepare(BEGIN_WRITE).run();
  try {
    const epochOf = connection
      .prepare('select epoch from partition where id = ? and owner is not null')
      .pluck();
    const stale = batch.claims.find(({ partition, epoch }) => epochOf.get(partition) !== epoch);
    if (stale !== undefined) return stale;
    const bytes = Buffer.from(batch.buffer);
    for (const write of batch.writes) writeRows(connection, write, bytes);
    connection.prepare('commit').run();
    return undefined;
  } finally {
    connection.rollBack();
  }
}

function writeRows(connection: Connection, { name, rowCount, offsets }: PackedWrite, bytes: Buffer): void {
  const statement = connection.prepare(STATEMENTS.get(name) as string);
  const readers = Object.values<BulkWrite<never>['columns'][string]>(BULK_WRITES[name].columns).map(
    ({ type }, index) => new ColumnReader(type, bytes, offsets[index] as number),
  );
  const cells = readers.map((): Cell => null);
  for (let row = 0; row < rowCount; row++) {
    for (let index = 0; index < readers.length; index++)
      cells[index] = (readers[index] as ColumnReader).next();
    statement.run(...cells);
  }
}

function statementOf(write: BulkWrite<never>): string {
  const names = Object.keys(write.columns);
  switch (write.action) {
    case 'insert':
      if (write.table === 'journal') return 'insert into journal (id, records) values (? << 53 | ?, ?)';
      return `insert into ${write.table} (${names.join(', ')}) values (${names.map(() => '?').join(', ')})
        ${conflictClause(write)}`;
    case 'delete':
      return `delete from ${write.table} where ${names.join()} = ?`;
    case 'trim':
      return `with upto (base, position) as (values (? << 53, ?)) delete from journal
        where id between (select base from upto) and (select base | position from upto)`;
  }
}
