// A node without a way in: what the embedded engine and the server have in common.
import { Catalog } from '../catalog/index.js';
import { type Services, Sessions } from '../gateway/index.js';
import { type Logger, SILENT_LOGGER } from '../protocol/index.js';
import { Ownership } from '../runtime/index.js';
import { Search } from '../search/index.js';
import { openStore, type Store } from '../store/index.js';

export interface NodeOptions {
  /** A folder for SQLite. Give this or `databaseUrl`. */
  data?: string;
  databaseUrl?: string;
  /** Used only when the store is created. */
  partitionCount?: number;
  /** How long a node that has died keeps its partitions. */
  leaseMs?: number;
  /** The backlog at which starts are refused. */
  backlogMax?: number;
  /** How long an idempotency key gives the first instance again. */
  idempotencyKeyTtlMs?: number;
  logger?: Logger;
}

export interface Node {
  readonly services: Services;
  readonly sessions: Sessions;
  readonly store: Store;
  /** Checkpoints, gives up the partitions and closes the store. Drain the sessions first. */
  close(): Promise<void>;
}

async function wire(store: Store, logger: Logger, options: NodeOptions): Promise<Node> {
  const { leaseMs, backlogMax, idempotencyKeyTtlMs } = options;
  const catalog = await Catalog.open(store, logger);
  const ownership = new Ownership({
    store,
    definitions: catalog,
    logger,
    settings: { leaseMs, backlogMax, idempotencyKeyTtlMs },
    onClaim: () => catalog.refresh(),
  });
  const search = new Search({ store, catalog, ownership });
  const services: Services = { ownership, catalog, search, logger };
  const close = async (): Promise<void> => {
    try {
      await ownership.close();
    } finally {
      catalog.close();
      await store.close();
    }
  };
  let closing: Promise<void> | undefined;
  return { services, sessions: new Sessions(services), store, close: () => (closing ??= close()) };
}

/** Resolves before the node serves: `services.ownership.ready` says when it does. */
export async function openNode(options: NodeOptions): Promise<Node> {
  const { data, databaseUrl, partitionCount, logger = SILENT_LOGGER } = options;
  const store = await openStore({ data, databaseUrl, partitionCount, logger });
  try {
    return await wire(store, logger, options);
  } catch (error) {
    await store.close();
    throw error;
  }
}
