import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { inject } from 'vitest';
import { openStore } from '../../src/store/index.js';
import { SqlStore } from '../../src/store/sql-store.js';
import { openInThread } from '../../src/store/sqlite/in-thread.js';

export const storeKind: 'sqlite' | 'postgres' = process.env.TEST_STORE === 'postgres' ? 'postgres' : 'sqlite';

/** Options for an empty store. It is removed when the run ends. */
export async function freshStore(): Promise<{ data: string } | { databaseUrl: string }> {
  if (storeKind === 'postgres') {
    const { createDatabase } = await import('./postgres-server.js');
    return { databaseUrl: await createDatabase(inject('postgresUrl')) };
  }
  return { data: await mkdtemp(join(inject('storeFolder'), 'store-')) };
}

/**
 * For tests of what stands on a store. SQLite's file is used from this thread, because starting its three threads
 * takes longer than most tests. The store's own tests, and those with a server, have the threads.
 */
export async function openTestStore({ data = undefined, partitionCount = 24, ...options }) {
  return data === undefined
    ? openStore({ ...options, partitionCount })
    : new SqlStore(await openInThread(partitionCount, data));
}
