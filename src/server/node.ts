// A node without a way in: what the embedded engine and the server have in common.
import { Batches } from '../batch/index.js';
import { Catalog, Versions } from '../catalog/index.js';
import { Debuggers } from '../debug/index.js';
import { type Services, Sessions } from '../gateway/index.js';
import { type Logger, SILENT_LOGGER } from '../protocol/index.js';
import { Pauses, Repairs } from '../repair/index.js';
import { Ownership, type OwnershipOptions } from '../runtime/index.js';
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
  /** Lets callers pin the clock, for tests. */
  clockControl?: boolean;
  logger?: Logger;
}

export interface Node {
  readonly services: Services;
  readonly sessions: Sessions;
  readonly store: Store;
  /** Checkpoints, gives up the partitions and closes the store. Drain the sessions first. */
  close(): Promise<void>;
}

interface Wiring extends Pick<OwnershipOptions, 'settings' | 'clock' | 'logger'> {
  readonly clockControl?: boolean | undefined;
}

async function wire(store: Store, { clockControl, ...wiring }: Wiring): Promise<Node> {
  const { logger } = wiring;
  const catalog = await Catalog.open(store, logger);
  const ownership: Ownership = new Ownership({
    ...wiring,
    store,
    definitions: catalog,
    onClaim: async () => {
      await catalog.refresh();
      await pauses.refresh();
    },
  });
  const search = new Search({ store, catalog, ownership });
  const versions = new Versions({ store, catalog, clock: ownership.clock, logger });
  const debuggers = new Debuggers({ catalog, ownership });
  const repairs = new Repairs({ ownership, catalog, versions });
  const pauses: Pauses = new Pauses({ store, ownership, logger });
  const batches = new Batches({ store, search, repairs, ownership, logger });
  const services: Services = {
    ownership,
    catalog,
    search,
    versions,
    debuggers,
    repairs,
    pauses,
    batches,
    logger,
    clockControl,
  };
  const close = async (): Promise<void> => {
    try {
      debuggers.close();
      pauses.close();
      await batches.close();
      await ownership.close();
    } finally {
      catalog.close();
      await store.close();
    }
  };
  let closing: Promise<void> | undefined;
  return { services, sessions: new Sessions(services), store, close: () => (closing ??= close()) };
}

/** Takes over the store. Resolves before the node serves: `services.ownership.ready` says when it does. */
export async function openNodeOn(store: Store, wiring: Wiring): Promise<Node> {
  try {
    return await wire(store, wiring);
  } catch (error) {
    await store.close();
    throw error;
  }
}

export async function openNode(options: NodeOptions): Promise<Node> {
  const { data, databaseUrl, partitionCount, logger = SILENT_LOGGER } = options;
  const { leaseMs, backlogMax, idempotencyKeyTtlMs, clockControl } = options;
  const store = await openStore({ data, databaseUrl, partitionCount, logger });
  return openNodeOn(store, { logger, clockControl, settings: { leaseMs, backlogMax, idempotencyKeyTtlMs } });
}
