// Repairs the instances of one claim. `Repairs` does each once, so a step that is cut short is simply run again.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Logger, type Principal, type Repair, storableText, TidemillError } from '../protocol/index.js';
import type { Repairs } from '../repair/index.js';
import type { Store } from '../store/index.js';
import { callersOf, reachesCalled } from './callers.js';
import { doneAmong, type Note } from './chunks.js';
import { BATCH_LIMITS } from './limits.js';

const SLICE_SIZE = 500;
const BACKOFF_MS_MIN = 20;
const BACKOFF_MS_MAX = 1000;

export interface Order {
  readonly batchKey: string;
  readonly principal: Principal;
  readonly repair: Repair;
  readonly reason: string | undefined;
}

export interface StepParts {
  readonly store: Store;
  readonly repairs: Repairs;
  readonly logger: Logger;
  readonly closing: AbortSignal;
}

export class Step {
  /** The node refused a repair for load. */
  wasRefusedForLoad = false;
  private readonly notes = new Map<string, Note>();
  /** Why the step cannot go on. */
  private failure: Error | undefined;
  /** While it is set, nothing more is sent. */
  private backoff: Promise<void> | undefined;
  private backoffMs = BACKOFF_MS_MIN;

  constructor(
    private readonly parts: StepParts,
    private readonly order: Order,
  ) {}

  /** `position` is that of the first key. Rejects, with nothing left in flight, if it must be run again later. */
  async run(
    keys: readonly string[],
    position: number,
    inFlightMax: () => number,
  ): Promise<Map<string, Note>> {
    const callers = reachesCalled(this.order.repair)
      ? await callersOf(this.parts.store.reads, this.order.principal.tenant, keys)
      : new Map<string, string[]>();
    const repairOne =
      callers.size > 0 ? await this.callersFirst(callers, position) : (key: string) => this.repair(key);
    let next = 0;
    // Lanes close as soon as live traffic appears. The first one never does.
    const work = async (_: unknown, lane: number): Promise<void> => {
      while (next < keys.length && !this.failure && lane * SLICE_SIZE < inFlightMax()) {
        const slice = keys.slice(next, (next += Math.min(SLICE_SIZE, inFlightMax())));
        await Promise.all((callers.size > 0 ? slice : await this.repairAll(slice)).map(repairOne));
      }
    };
    await Promise.all(Array.from({ length: Math.ceil(inFlightMax() / SLICE_SIZE) }, work));
    if (this.failure) throw this.failure;
    return this.notes;
  }

  /** A called instance that a caller's repair has reached is done: repairing it again would be refused, or be twice. */
  private async callersFirst(
    callers: ReadonlyMap<string, readonly string[]>,
    position: number,
  ): Promise<(key: string) => Promise<void>> {
    const { reads } = this.parts.store;
    const doneEarlier = await doneAmong(
      reads,
      this.order.batchKey,
      position,
      new Set([...callers.values()].flat()),
    );
    const begun = new Map<string, Promise<void>>();
    const repairUnlessReached = async (key: string): Promise<void> => {
      for (const caller of callers.get(key) ?? []) {
        await begun.get(caller);
        const isDone = begun.has(caller)
          ? this.notes.get(caller)?.reason === undefined
          : doneEarlier.has(caller);
        if (isDone) return void this.notes.set(key, { throughKey: caller });
      }
      await this.repair(key);
    };
    return (key) => {
      const repairing = repairUnlessReached(key);
      begun.set(key, repairing);
      return repairing;
    };
  }

  /** Never rejects. Gives the keys to try one by one. */
  private async repairAll(keys: readonly string[]): Promise<readonly string[]> {
    const { principal, repair, batchKey, reason } = this.order;
    if (this.backoff ?? this.parts.closing.aborted) return keys;
    return this.parts.repairs.applyAll(principal, keys, repair, { batchKey, reason }).catch(() => keys);
  }

  /** Never rejects. */
  private async repair(key: string): Promise<void> {
    const { repairs, logger, closing } = this.parts;
    const { principal, repair, batchKey, reason } = this.order;
    for (;;) {
      if (this.backoff) await this.backoff;
      if (closing.aborted) this.failure ??= new TidemillError('UNAVAILABLE', 'The node is shutting down');
      if (this.failure) return;
      try {
        await repairs.apply(principal, key, repair, { batchKey, reason });
      } catch (error) {
        if (!(error instanceof TidemillError)) {
          logger.error({ err: error, batchKey, processInstanceKey: key }, 'A repair failed');
          this.refuse(key, 'The repair failed unexpectedly: see the log of the server');
        } else if (error.code === 'UNAVAILABLE') {
          this.failure ??= error;
        } else if (error.code === 'RESOURCE_EXHAUSTED') {
          this.backOff(error);
          continue;
        } else {
          this.refuse(key, error.message);
        }
      }
      return;
    }
  }

  private refuse(key: string, message: string): void {
    this.notes.set(key, { reason: storableText(message.slice(0, BATCH_LIMITS.reasonLengthMax)) });
  }

  /** In the end the step gives way, so that one instance cannot keep every other batch waiting. */
  private backOff(refusal: Error): void {
    this.wasRefusedForLoad = true;
    if (this.backoffMs > BACKOFF_MS_MAX) return void (this.failure ??= refusal);
    this.backoff ??= sleep(this.backoffMs, undefined, { signal: this.parts.closing })
      .catch(() => undefined)
      .then(() => {
        this.backoff = undefined;
        this.backoffMs *= 2;
      });
  }
}
