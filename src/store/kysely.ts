// Kysely on the backends' own connections, which live in a thread or carry time-outs and session settings.
import {
  type CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely';
import type { Store } from './store.js';
import type { Tables } from './tables.js';

/** A connection that one caller has to itself until it releases it. */
export interface Session {
  query(sql: string, parameters: readonly unknown[]): Promise<QueryResult<unknown>>;
  release(): void;
}

export interface Sessions {
  /** The SQL that starts a transaction. */
  readonly begin: string;
  acquire(): Promise<Session>;
}

const DIALECTS: Record<Store['kind'], Omit<Dialect, 'createDriver'>> = {
  sqlite: {
    createAdapter: () => new SqliteAdapter(),
    createIntrospector: (db) => new SqliteIntrospector(db),
    createQueryCompiler: () => new SqliteQueryCompiler(),
  },
  postgres: {
    createAdapter: () => new PostgresAdapter(),
    createIntrospector: (db) => new PostgresIntrospector(db),
    createQueryCompiler: () => new PostgresQueryCompiler(),
  },
};

export function createKysely<Schema = Tables>(kind: Store['kind'], sessions: Sessions): Kysely<Schema> {
  return new Kysely({ dialect: { ...DIALECTS[kind], createDriver: () => createDriver(sessions) } });
}

interface SessionConnection extends DatabaseConnection {
  readonly session: Session;
}

function connectionOf(session: Session): SessionConnection {
  return {
    session,
    executeQuery: <Row>({ sql, parameters }: CompiledQuery) =>
      session.query(sql, parameters) as Promise<QueryResult<Row>>,
    streamQuery: () => {
      throw new Error('The store does not stream, because an open read holds back clean-up: read in pages');
    },
  };
}

function createDriver(sessions: Sessions): Driver {
  const run = async (connection: DatabaseConnection, sql: string): Promise<void> => {
    await (connection as SessionConnection).session.query(sql, []);
  };
  return {
    init: () => Promise.resolve(),
    destroy: () => Promise.resolve(),
    acquireConnection: async () => connectionOf(await sessions.acquire()),
    releaseConnection: (connection) => {
      (connection as SessionConnection).session.release();
      return Promise.resolve();
    },
    beginTransaction: (connection) => run(connection, sessions.begin),
    commitTransaction: (connection) => run(connection, 'commit'),
    // This fails only if the transaction is gone already, and must not hide the error that says why.
    rollbackTransaction: (connection) => run(connection, 'rollback').catch(() => undefined),
  };
}
