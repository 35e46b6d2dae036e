import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** One folder for the run's SQLite stores, removed when it ends. */
export default async function setup({ provide }) {
  const folder = await mkdtemp(join(tmpdir(), 'tidemill-test-'));
  provide('storeFolder', folder);
  return () => rm(folder, { recursive: true, force: true });
}
