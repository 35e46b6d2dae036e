import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, inject } from 'vitest';

export const storeKind: 'sqlite' | 'postgres' = process.env.TEST_STORE === 'postgres' ? 'postgres' : 'sqlite';

const folders: string[] = [];

// Registered on import, so it runs after the test file's own hooks have closed their stores.
afterAll(async () => {
  await Promise.all(folders.map((folder) => rm(folder, { recursive: true, force: true })));
});

/** Options for an empty store. A folder is removed when the test file ends, and a database when the run does. */
export async function freshStore(): Promise<{ data: string } | { databaseUrl: string }> {
  if (storeKind === 'postgres') {
    const { createDatabase } = await import('./postgres-server.js');
    return { databaseUrl: await createDatabase(inject('postgresUrl')) };
  }
  const data = await mkdtemp(join(tmpdir(), 'tidemill-test-'));
  folders.push(data);
  return { data };
}
