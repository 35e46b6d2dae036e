// Every change to a batch's rows. Each is one transaction that checks what it builds on, so it may be repeated.
import type { Kysely } from 'kysely';
import { type BatchState, type Principal, TidemillError } from '../protocol/index.js';
import { type BatchTable, recordAudit, type Store, type Tables } from '../store/index.js';
import { addChunks, addNotes, type Chunk, type Note } from './chunks.js';
import { BATCH_LIMITS } from './limits.js';
import { noSuchBatch } from './resource.js';

const PROGRESS = [
  'key',
  'tenant',
  'state',
  'selection',
  'total_count',
  'finished_count',
  'claimed_count',
  'refused_count',
  'rate',
  'end_time',
  'command_id',
] as const;

export type Progress = Pick<BatchTable, (typeof PROGRESS)[number]>;

export const COMMANDS = {
  pause: { state: 'PAUSED', participle: 'paused' },
  resume: { state: 'RUNNING', participle: 'resumed' },
  cancel: { state: 'CANCELED', participle: 'cancelled' },
} as const satisfies Record<string, { state: BatchState; participle: string }>;

export interface Command {
  readonly name: keyof typeof COMMANDS;
  readonly reason: string | undefined;
  readonly id: string | null;
}

/** Ends a batch that has nothing left to do. */
function settled<Row extends Progress>(row: Row): Row {
  if (row.end_time !== null || row.selection !== null) return row;
  const isCanceled = row.state === 'CANCELED';
  if (row.finished_count < (isCanceled ? row.claimed_count : row.total_count)) return row;
  return { ...row, state: isCanceled ? 'CANCELED' : 'COMPLETED', end_time: Date.now() };
}

export class Ledger {
  constructor(private readonly store: Store) {}

  /** Of every tenant, those with something to do. A paused batch goes on selecting, so that its set is not stale. */
  pending(): Promise<Pick<BatchTable, 'key' | 'tenant'>[]> {
    return this.store.reads
      .selectFrom('batch')
      .select(['key', 'tenant'])
      .where('end_time', 'is', null)
      .where((eb) =>
        eb.or([
          eb('state', '=', 'RUNNING'),
          eb('selection', 'is not', null),
          eb('claimed_count', '>', eb.ref('finished_count')),
        ]),
      )
      .execute();
  }

  async createdBy(
    tenant: string,
    creationId: string | null,
    db = this.store.reads,
  ): Promise<string | undefined> {
    if (creationId === null) return undefined;
    const found = db.selectFrom('batch').select('key').where('tenant', '=', tenant);
    return (await found.where('creation_id', '=', creationId).executeTakeFirst())?.key;
  }

  /** Gives the batch's key, which for a repeat is that of the first. */
  create(row: BatchTable, keys: readonly string[], details: object): Promise<string> {
    const { tenant, username } = row;
    return this.store.transaction(async (db) => {
      const first = await this.createdBy(tenant, row.creation_id, db);
      if (first !== undefined) return first;
      const open = db
        .selectFrom('batch')
        .select('key')
        .where('tenant', '=', tenant)
        .where('end_time', 'is', null);
      if ((await open.execute()).length >= BATCH_LIMITS.openBatchesMax) {
        throw new TidemillError(
          'RESOURCE_EXHAUSTED',
          `${BATCH_LIMITS.openBatchesMax} batches have not ended: wait for one, or cancel one`,
        );
      }
      await db.insertInto('batch').values(settled(row)).execute();
      await addChunks(db, row, 0, keys);
      await recordAudit(db, { tenant, username }, 'batch.create', row.key, details);
      return row.key;
    });
  }

  async command(principal: Principal, key: string, { name, reason, id }: Command): Promise<void> {
    const { state, participle } = COMMANDS[name];
    await this.change(key, async (row, db) => {
      if (row.tenant !== principal.tenant) throw noSuchBatch(key);
      if (row.state === state || (id !== null && row.command_id === id)) return undefined;
      if (row.state === 'COMPLETED' || row.state === 'CANCELED') {
        const why = row.state === 'COMPLETED' ? 'it has completed' : 'it has been cancelled';
        throw new TidemillError('INVALID_STATE', `Batch ${key} cannot be ${participle}: ${why}`);
      }
      await recordAudit(db, principal, `batch.${name}`, key, { reason });
      return { state, command_id: id, selection: state === 'CANCELED' ? null : row.selection };
    });
  }

  /** Adds the page of keys that the search `from` gave. */
  async extend(key: string, from: string, keys: readonly string[], selection: string | null): Promise<void> {
    await this.change(key, async (row, db) => {
      if (row.selection !== from) return undefined;
      await addChunks(db, row, row.total_count, keys);
      return { selection, total_count: row.total_count + keys.length };
    });
  }

  /** Takes up to `size` more instances in hand, unless some are still from a step that was cut short. */
  claim(key: string, size: number): Promise<Progress> {
    return this.change(key, ({ state, selection, claimed_count, finished_count, total_count }) =>
      state === 'RUNNING' && selection === null && claimed_count === finished_count
        ? { claimed_count: Math.min(finished_count + size, total_count) }
        : undefined,
    );
  }

  /** Gives the instances of a claim their outcomes. */
  async finish(claim: Progress, chunks: readonly Chunk[], notes: ReadonlyMap<string, Note>): Promise<void> {
    await this.change(claim.key, async (row, db) => {
      // The node that took over may have been quicker.
      if (row.finished_count !== claim.finished_count) return undefined;
      await addNotes(db, row.key, chunks, notes);
      const refusedCount = [...notes.values()].filter(({ reason }) => reason !== undefined).length;
      return { finished_count: claim.claimed_count, refused_count: row.refused_count + refusedCount };
    });
  }

  private change(
    key: string,
    decide: (
      row: Progress,
      db: Kysely<Tables>,
    ) => Promise<Partial<Progress> | undefined> | Partial<Progress> | undefined,
  ): Promise<Progress> {
    return this.store.transaction(async (db) => {
      const row = await db.selectFrom('batch').select(PROGRESS).where('key', '=', key).executeTakeFirst();
      if (!row) throw noSuchBatch(key);
      const changes = await decide(row, db);
      if (!changes) return row;
      const changed = settled({ ...row, ...changes });
      const { state, end_time } = changed;
      await db
        .updateTable('batch')
        .set({ ...changes, state, end_time })
        .where('key', '=', key)
        .execute();
      return changed;
    });
  }
}
