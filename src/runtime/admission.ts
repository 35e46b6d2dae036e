import type { Definition } from '../model/index.js';
import { TidemillError } from '../protocol/index.js';
import { TokenBucket } from './token-bucket.js';

export interface StartQuotas {
  /** Starts, messages and signals. A second's worth may come at once. */
  readonly startsPerSecond?: number | undefined;
  readonly activeInstances?: number | undefined;
}

/** Nothing new starts for this tenant, or for one of its processes. Running instances go on. */
export interface Bar {
  readonly tenant: string;
  readonly processId?: string | undefined;
  readonly reason: string;
}

export interface Allowance {
  readonly quotas: StartQuotas;
  readonly bucket: TokenBucket;
  /** Undefined until the runtime has counted them. */
  activeCount: number | undefined;
}

/** What features say about who may start instances. It outlives a runtime. */
export class Admission {
  readonly allowances = new Map<string, Allowance>();
  private readonly barsBySource = new Map<string, readonly Bar[]>();
  private bars = new Map<string, Bar[]>();

  /** Replaces all quotas. */
  setQuotas(quotas: ReadonlyMap<string, StartQuotas>): void {
    const earlier = new Map(this.allowances);
    this.allowances.clear();
    for (const [tenant, own] of quotas) {
      if ((own.startsPerSecond ?? own.activeInstances) === undefined) continue;
      const { bucket = new TokenBucket(), activeCount } = earlier.get(tenant) ?? {};
      this.allowances.set(tenant, { quotas: own, bucket, activeCount });
    }
  }

  /** Replaces the bars of this source, such as `budgets`. */
  setBars(source: string, bars: readonly Bar[]): void {
    this.barsBySource.set(source, bars);
    this.bars = new Map();
    for (const bar of [...this.barsBySource.values()].flat())
      if (!this.bars.get(bar.tenant)?.push(bar)) this.bars.set(bar.tenant, [bar]);
  }

  /** Holds for a start by an event too. */
  refuseStart({ tenant, process }: Definition): TidemillError | undefined {
    if (this.bars.size + this.allowances.size === 0) return undefined;
    const bar = this.bars.get(tenant)?.find(({ processId = process.id }) => processId === process.id);
    if (bar) return new TidemillError('FORBIDDEN', `No instance of '${process.id}' can start: ${bar.reason}`);
    const { quotas, activeCount = 0 } = this.allowances.get(tenant) ?? {};
    const max = quotas?.activeInstances ?? Infinity;
    return activeCount < max
      ? undefined
      : new TidemillError('RESOURCE_EXHAUSTED', `The tenant has its quota of ${max} active instances`);
  }

  /** Counts a request against the tenant's rate. */
  refuseRequest(tenant: string): TidemillError | undefined {
    const { quotas: { startsPerSecond: rate } = {}, bucket } = this.allowances.get(tenant) ?? {};
    if (rate === undefined || bucket?.take(rate, Math.max(1, rate))) return undefined;
    return new TidemillError(
      'RESOURCE_EXHAUSTED',
      `The tenant has used its quota of ${rate} starts, messages and signals a second`,
    );
  }

  count(tenant: string, change: 1 | -1): void {
    const allowance = this.allowances.get(tenant);
    if (allowance?.activeCount !== undefined) allowance.activeCount += change;
  }
}
