// The idempotency key of each row of a file. docs/cli.md explains the choice to users.
import { hash } from 'node:crypto';
import Database from 'better-sqlite3';
import { isName, LIMITS, stringifyJson, type Variables } from '../../protocol/index.js';

export type RowKey =
  | {
      key: string | undefined;
      /** An earlier row of this file has the same key, and so the same instance. */
      repeated: boolean;
    }
  | { problem: string };

export interface RowKeys {
  keyOf(variables: Variables): RowKey;
  close(): void;
}

export const NO_KEYS: RowKeys = {
  keyOf: () => ({ key: undefined, repeated: false }),
  close: () => undefined,
};

/** Counts digests in a temporary database, which moves to disk when it outgrows its cache of 32 MB. */
class Occurrences {
  private readonly database = new Database('');
  private readonly insert: Database.Statement<[bigint]>;
  private readonly increment: Database.Statement<[bigint]>;

  constructor() {
    this.database.exec(`
      PRAGMA cache_size = -32768;
      CREATE TABLE seen (digest INTEGER PRIMARY KEY, count INTEGER NOT NULL);
      BEGIN`);
    this.insert = this.database.prepare('INSERT OR IGNORE INTO seen VALUES (?, 1)');
    this.increment = this.database
      .prepare<[bigint]>('UPDATE seen SET count = count + 1 WHERE digest = ? RETURNING count')
      .pluck();
  }

  /** How many times the digest has now been seen. */
  add(digest: Buffer): number {
    const id = digest.readBigInt64BE();
    return this.insert.run(id).changes === 1 ? 1 : (this.increment.get(id) as number);
  }

  close(): void {
    this.database.close();
  }
}

/** The same text whatever the order of the columns. Lengths keep one cell from running into the next. */
function canonical(variables: Variables): string {
  let text = '';
  for (const name of Object.keys(variables).sort()) {
    const value = variables[name];
    const cell = typeof value === 'string' ? `"${value}` : stringifyJson(value);
    text += `${name.length}:${name}${cell.length}:${cell}`;
  }
  return text;
}

/**
 * The key stands for "the nth row with these values in this batch". It holds no line number and no
 * digest of the whole file, so correcting, adding, removing or sorting rows leaves the other keys alone.
 */
export function keysByContent(batch: string): RowKeys {
  const seen = new Occurrences();
  const prefix = JSON.stringify(batch);
  return {
    keyOf(variables) {
      const digest = hash('sha256', prefix + canonical(variables), 'buffer');
      return { key: `${digest.toString('base64url', 0, 15)}.${seen.add(digest)}`, repeated: false };
    },
    close: () => seen.close(),
  };
}

/** The key is the column's value as it stands, so it holds across files and with other clients. */
export function keysByColumn(column: string): RowKeys {
  const seen = new Occurrences();
  return {
    keyOf(variables) {
      const value = Object.hasOwn(variables, column) ? variables[column] : undefined;
      const key = typeof value === 'number' || typeof value === 'bigint' ? String(value) : value;
      if (isName(key)) return { key, repeated: seen.add(hash('sha256', key, 'buffer')) > 1 };
      return {
        problem: `its key, "${column}", must be a number or text of 1 to ${LIMITS.nameLengthMax} characters`,
      };
    },
    close: () => seen.close(),
  };
}
