import type { Fold } from './fold.js';
import { FEED_LIMITS } from './limits.js';

/** Readers that follow the same instance each need their own. */
const COPIES_MAX = 4;
const IDLE_MS = 60_000;

/** Spares a long history being folded again for each chunk and each page. Only a cache. */
export class KeptFolds {
  private readonly kept = new Map<string, { fold: Fold; weight: number }>();
  private weight = 0;
  private timer: NodeJS.Timeout | undefined;

  /** The fold that is just there. It is the caller's alone until it is put back. */
  take(id: number, chunk: number, eventCount: number): Fold | undefined {
    if (chunk === 0 && eventCount === 0) return undefined;
    for (let copy = 0; copy < COPIES_MAX; copy++) {
      const fold = this.remove(`${id}/${chunk}/${eventCount}/${copy}`);
      if (fold) return fold;
    }
    return undefined;
  }

  put(fold: Fold): void {
    const { instance, chunk, eventCount, weight } = fold;
    if (!fold.isOpen && instance.state !== 'ACTIVE') return;
    for (let copy = 0; copy < COPIES_MAX; copy++) {
      const name = `${instance.id}/${chunk}/${eventCount}/${copy}`;
      if (this.kept.has(name)) continue;
      // One that is too large alone counts for half, or the small ones between its chunks would push it out.
      const counted = Math.min(weight, FEED_LIMITS.keptBytesMax / 2 - 1);
      this.kept.set(name, { fold, weight: counted });
      this.weight += counted;
      break;
    }
    if (this.weight > FEED_LIMITS.keptBytesMax) {
      // Many at a time, since a walk from the start of a map passes over all that was deleted there.
      for (const name of this.kept.keys()) {
        if (this.weight <= FEED_LIMITS.keptBytesMax * 0.9) break;
        this.remove(name);
      }
    }
    this.timer = this.timer?.refresh() ?? setTimeout(() => this.clear(), IDLE_MS).unref();
  }

  clear(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.kept.clear();
    this.weight = 0;
  }

  private remove(name: string): Fold | undefined {
    const entry = this.kept.get(name);
    if (!entry) return undefined;
    this.kept.delete(name);
    this.weight -= entry.weight;
    return entry.fold;
  }
}
