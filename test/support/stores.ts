import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { inject } from 'vitest';

export const storeKind: 'sqlite' | 'postgres' = process.env.TEST_STORE === 'postgres' ? 'postgres' : 'sqlite';

/** Options for an empty store. It is removed when the run ends. */
export async function freshStore(): Promise<{ data: string } | { databaseUrl: string }> {
  if (storeKind === 'postgres') {
    const { createDatabase } = await import('./postgres-server.js');
    return { databaseUrl: await createDatabase(inject('postgresUrl')) };
  }
  return { data: await mkdtemp(join(inject('storeFolder'), 'store-')) };
}
