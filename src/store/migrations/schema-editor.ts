// What a migration is written in: tables and indexes that behave the same on both databases.
import { type CreateTableBuilder, type QueryExecutorProvider, type SchemaModule, sql } from 'kysely';
import type { ColumnType } from '../bulk-writes.js';
import type { Store } from '../store.js';

/** A trailing `?` allows null. */
export type ColumnSpec = ColumnType | `${ColumnType}?`;

export interface TableOptions {
  readonly key?: readonly string[];
  /**
   * How SQLite lays rows out. `key` keeps them in the key's own tree, and is for small rows. `arrival` puts
   * them at the end, with the key as an index beside them. Otherwise a lone integer key is the rowid.
   */
  readonly sqliteOrder?: 'key' | 'arrival';
  /** For PostgreSQL: rows die as fast as they are made, so vacuum early and without pauses. */
  readonly churns?: boolean;
}

export interface IndexOptions {
  readonly unique?: boolean;
  readonly where?: string;
}

const SQL_TYPES: Record<Store['kind'], Record<ColumnType, string>> = {
  sqlite: { integer: 'integer', text: 'text', bytes: 'blob' },
  // "C" compares UTF-8 bytes, as SQLite does.
  postgres: { integer: 'bigint', text: 'text collate "C"', bytes: 'bytea' },
};

// Truncating the file would take an exclusive lock, only for the space to be needed again at once.
const CHURN_SETTINGS = [
  'autovacuum_vacuum_scale_factor = 0',
  'autovacuum_vacuum_threshold = 500',
  'autovacuum_vacuum_cost_delay = 0',
  'vacuum_truncate = false',
].flatMap((setting) => [setting, `toast.${setting}`]);

export class SchemaEditor {
  readonly #db: QueryExecutorProvider & { readonly schema: SchemaModule };

  constructor(
    db: QueryExecutorProvider & { readonly schema: SchemaModule },
    readonly kind: Store['kind'],
  ) {
    this.#db = db;
  }

  async createTable(
    name: string,
    columns: Record<string, ColumnSpec>,
    options: TableOptions = {},
  ): Promise<void> {
    const { key, sqliteOrder } = options;
    const isKeyBeside = this.kind === 'sqlite' && sqliteOrder === 'arrival';
    let table: CreateTableBuilder<string, string> = this.#db.schema.createTable(name);
    for (const [column, spec] of Object.entries(columns)) {
      const type = SQL_TYPES[this.kind][spec.replace('?', '') as ColumnType];
      table = table.addColumn(column, sql.raw(type), (built) =>
        spec.endsWith('?') ? built : built.notNull(),
      );
    }
    if (key !== undefined && !isKeyBeside) table = table.addPrimaryKeyConstraint(`${name}_pkey`, [...key]);
    if (this.kind === 'sqlite') {
      table = table.modifyEnd(sqliteOrder === 'key' ? sql`strict, without rowid` : sql`strict`);
    }
    await table.execute();
    if (key !== undefined && isKeyBeside) await this.createIndex(name, 'pkey', key, { unique: true });
    if (this.kind === 'postgres') await this.#tunePostgresTable(name, columns, options);
  }

  /** The index is named `<table>_<suffix>`. */
  async createIndex(
    table: string,
    suffix: string,
    columns: readonly string[],
    { unique = false, where }: IndexOptions = {},
  ): Promise<void> {
    let index = this.#db.schema
      .createIndex(`${table}_${suffix}`)
      .on(table)
      .columns([...columns]);
    if (unique) index = index.unique();
    if (where !== undefined) index = index.where(sql.raw<boolean>(where));
    await index.execute();
  }

  /** For what only one database has. */
  async runOn(kind: Store['kind'], statement: string): Promise<void> {
    if (kind === this.kind) await sql.raw(statement).execute(this.#db);
  }

  async #tunePostgresTable(
    name: string,
    columns: Record<string, ColumnSpec>,
    options: TableOptions,
  ): Promise<void> {
    // Stored without compression: with pglz, an append of 1 MB took 23 ms, not 11.
    const changes = Object.entries(columns)
      .filter(([, spec]) => spec.startsWith('bytes'))
      .map(([column]) => `alter column "${column}" set storage external`);
    if (options.churns === true) changes.push(`set (${CHURN_SETTINGS.join(', ')})`);
    if (changes.length > 0) await this.runOn('postgres', `alter table "${name}" ${changes.join(', ')}`);
  }
}
