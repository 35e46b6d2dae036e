import type { Claim, Store } from '../store/index.js';

/**
 * A node's lease as its own monotonic clock sees it. It is counted from before each request, so it always
 * ends here before it ends by the database's clock.
 */
export class Lease {
  private until = 0;
  private renewal: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly store: Store,
    private readonly nodeId: string,
    private readonly leaseMs: number,
    private readonly onLost: (cause: unknown) => void,
  ) {}

  async claim(): Promise<Claim[]> {
    const askedAt = performance.now();
    const claims = await this.store.claim(this.nodeId, this.leaseMs);
    if (claims.length > 0) {
      this.until = askedAt + this.leaseMs;
      this.timer = setInterval(() => void this.renew().catch(this.onLost), this.leaseMs / 5);
    }
    return claims;
  }

  /** Undefined if the lease holds. Otherwise a promise that rejects unless nobody took over meanwhile. */
  confirm(): Promise<void> | undefined {
    return performance.now() < this.until ? undefined : this.renew().then(() => this.confirm());
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private renew(): Promise<void> {
    const askedAt = performance.now();
    return (this.renewal ??= this.store
      .renew(this.nodeId, this.leaseMs)
      .then((held) => {
        if (!held) throw new Error('Another node has taken over the partitions');
        this.until = askedAt + this.leaseMs;
      })
      .finally(() => (this.renewal = undefined)));
  }
}
