import {
  type DeliveryOutcome,
  type Logger,
  messageOf,
  type Source,
  storableText,
} from '../protocol/index.js';
import type { Ownership } from '../runtime/index.js';
import type { SourceTable, Store } from '../store/index.js';

const WRITE_GAP_MS = 5000;
const ERROR_LENGTH_MAX = 1000;

export type Tally = Pick<Source, 'counts' | 'lastDeliveryDate' | 'lastError' | 'lastErrorDate'>;

export const EMPTY_TALLY: Tally = {
  counts: { accepted: 0, duplicate: 0, filtered: 0, rejected: 0 },
  lastDeliveryDate: null,
  lastError: null,
  lastErrorDate: null,
};

type Row = Pick<SourceTable, 'id' | 'tally'>;

const totalOf = ({ counts }: Tally): number => Object.values(counts).reduce((sum, count) => sum + count);

/** Counts and last errors, kept in memory and written now and then, so that a message costs no write of its own. */
export class Tallies {
  private readonly byId = new Map<string, Tally>();
  private readonly changed = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(private readonly parts: { store: Store; ownership: Ownership; logger: Logger }) {}

  /** The row is ahead if another node has served meanwhile. */
  adopt(row: Row): void {
    const stored = JSON.parse(row.tally) as Tally;
    const known = this.byId.get(row.id);
    if (!known || totalOf(stored) > totalOf(known)) this.byId.set(row.id, stored);
  }

  of(row: Row): Tally {
    const known = this.parts.ownership.serving && this.byId.get(row.id);
    return known ? structuredClone(known) : (JSON.parse(row.tally) as Tally);
  }

  count(id: string, outcome: DeliveryOutcome): void {
    this.change(id, (tally) => {
      tally.counts[outcome]++;
      tally.lastDeliveryDate = new Date().toISOString();
    });
  }

  noteError(id: string, text: string): void {
    this.change(id, (tally) => {
      tally.lastError = storableText(text.slice(0, ERROR_LENGTH_MAX));
      tally.lastErrorDate = new Date().toISOString();
    });
  }

  forget(id: string): void {
    this.byId.delete(id);
    this.changed.delete(id);
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.write();
  }

  private change(id: string, edit: (tally: Tally) => void): void {
    const tally = this.byId.get(id);
    if (!tally || this.isClosed) return;
    edit(tally);
    this.changed.add(id);
    this.timer ??= setTimeout(() => void this.write(), WRITE_GAP_MS).unref();
  }

  private async write(): Promise<void> {
    const { store, ownership, logger } = this.parts;
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.changed.size === 0 || !ownership.serving) return;
    const tallies = [...this.changed].map((id) => [id, JSON.stringify(this.byId.get(id))] as const);
    this.changed.clear();
    try {
      await store.transaction(async (db) => {
        for (const [id, tally] of tallies)
          await db.updateTable('source').set({ tally }).where('id', '=', id).execute();
      });
    } catch (error) {
      logger.debug({ reason: messageOf(error) }, 'The counts of sources were not written');
      for (const [id] of tallies) this.change(id, () => undefined);
    }
  }
}
