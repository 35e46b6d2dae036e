import { PARTITION_COUNT_MAX, SILENT_LOGGER, TidemillError } from '../protocol/index.js';
import { SqlStore } from './sql-store.js';
import type { Store, StoreOptions } from './store.js';

const DEFAULT_FOLDER = './tidemill-data';
const DEFAULT_PARTITION_COUNT = 24;

/** Opens a store, creating or upgrading its schema first if need be. */
export async function openStore(options: StoreOptions): Promise<Store> {
  const { data, databaseUrl, partitionCount = DEFAULT_PARTITION_COUNT, logger = SILENT_LOGGER } = options;
  if (data !== undefined && databaseUrl !== undefined) {
    throw new TidemillError('INVALID_ARGUMENT', 'Give either a data folder or a database URL, not both');
  }
  if (data === '') throw new TidemillError('INVALID_ARGUMENT', 'The name of the data folder is empty');
  if (!Number.isInteger(partitionCount) || partitionCount < 1 || partitionCount > PARTITION_COUNT_MAX) {
    throw new TidemillError(
      'INVALID_ARGUMENT',
      `The partition count must be a whole number from 1 to ${PARTITION_COUNT_MAX}, not ${partitionCount}`,
    );
  }
  if (databaseUrl !== undefined) {
    const { openPostgres } = await import('./postgres/backend.js');
    return new SqlStore(await openPostgres(databaseUrl, partitionCount, logger));
  }
  const { openSqlite } = await import('./sqlite/backend.js');
  return new SqlStore(await openSqlite(data ?? DEFAULT_FOLDER, partitionCount, logger));
}

/** A store that lasts only as long as it is open. */
export async function openMemoryStore(partitionCount: number): Promise<Store> {
  const { openInThread } = await import('./sqlite/in-thread.js');
  return new SqlStore(await openInThread(partitionCount));
}
