import { TidemillError } from '../protocol/index.js';

/** Runs a few checks at a time, lets a few more wait, and refuses the rest. */
export class WorkQueue {
  private running = 0;
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly limits: { readonly runningMax: number; readonly waitingMax: number }) {}

  async run<T>(work: () => Promise<T>): Promise<T> {
    if (this.running < this.limits.runningMax) {
      this.running++;
    } else if (this.waiting.length < this.limits.waitingMax) {
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    } else {
      throw new TidemillError(
        'RESOURCE_EXHAUSTED',
        'Too many credentials are being checked: try again shortly',
      );
    }
    try {
      return await work();
    } finally {
      // The turn passes straight on, so that a newcomer cannot take it.
      const next = this.waiting.shift();
      if (next) next();
      else this.running--;
    }
  }
}
