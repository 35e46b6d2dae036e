// Prices one month, a quarter of an hour at a time and without I/O. Statements, reports, budgets and estimates all use it.
import type { Meter, StatementLine } from '../protocol/index.js';
import { quartersIn, type Span } from './calendar.js';
import {
  amountOfLine,
  BLANK_HEADING,
  describeLines,
  type Heading,
  type Line,
  quantityText,
  type Tier,
} from './lines.js';
import { digitsOf, least, PRICE_DIGITS, PRICE_SCALE, scaled, sumOf, times } from './money.js';
import { METERS, type Prices, type RankedRate, type Tariff, type Tenure } from './tariff.js';

const BYTES_PER_GB = 1_000_000_000n;

export interface Use {
  readonly processId: string;
  readonly instances: number;
  readonly tasks: number;
  readonly workMs: number;
  /** Added to the store, or removed from it. */
  readonly bytes: number;
}

/** What no meter counts, such as a machine's time. The amount is decimal text in the tenant's currency. */
export interface OtherCost {
  readonly time: number;
  readonly name: string;
  readonly processId: string | null;
  readonly amount: string;
}

export interface Quarter {
  readonly time: number;
  /** In the order of their processes' ids, which is the order in which they reach allowances and tiers. */
  readonly uses: readonly Use[];
  readonly costs?: readonly OtherCost[] | undefined;
}

/** In the currency's smallest unit, by process. Null has what belongs to none. */
export type Charges = Map<string | null, bigint>;

interface Moment {
  readonly time: number;
  readonly tenure: Tenure | undefined;
  readonly prices: Prices | undefined;
}

export class Pricer {
  private lines = new Map<string, Line>();
  /** How much each scope of a rate has been charged for. */
  private counts = new Map<string, bigint>();
  /** What is left of each tenure's included amounts. */
  private allowances = new Map<string, bigint>();
  private flatScopes = new Set<string>();
  private readonly changed = new Set<Line>();
  private readonly tiers = new Map<RankedRate, Tier[]>();
  private readonly quarters: bigint;
  private readonly units: Record<Meter, bigint>;
  private readonly smallest: bigint;

  /** `stored` has each process's bytes at the start of the month, and is kept current. */
  constructor(
    private readonly tariff: Tariff,
    private readonly month: Span,
    readonly stored: Map<string, number>,
  ) {
    this.quarters = BigInt(quartersIn(month));
    this.units = { instances: 1n, tasks: 1n, workSeconds: 1000n, storage: BYTES_PER_GB * this.quarters };
    this.smallest = 10n ** BigInt(digitsOf(tariff.currency));
  }

  copy(): Pricer {
    const copy = new Pricer(this.tariff, this.month, new Map(this.stored));
    copy.lines = new Map([...this.lines].map(([key, line]) => [key, { ...line }]));
    copy.counts = new Map(this.counts);
    copy.allowances = new Map(this.allowances);
    copy.flatScopes = new Set(this.flatScopes);
    return copy;
  }

  /** Call for every quarter in turn. Gives how much the lines' amounts have changed. */
  add({ time, uses, costs = [] }: Quarter): Charges {
    const tenure = this.tariff.tenureAt(time);
    const moment = { time, tenure, prices: tenure && this.tariff.pricesAt(tenure, time) };
    if (tenure) this.addFee(tenure);
    for (const [processId, bytes] of this.stored) this.use(moment, 'storage', processId, bytes);
    for (const { processId, instances, tasks, workMs, bytes } of uses) {
      this.use(moment, 'instances', processId, instances);
      this.use(moment, 'tasks', processId, tasks);
      this.use(moment, 'workSeconds', processId, workMs);
      const level = (this.stored.get(processId) ?? 0) + bytes;
      if (level === 0) this.stored.delete(processId);
      else this.stored.set(processId, level);
    }
    for (const { name, processId, amount } of tenure ? costs : []) {
      this.grow(`other\0${name}\0${processId ?? ''}`, scaled(amount, PRICE_DIGITS), () =>
        this.open({ kind: 'other', name, processId }, PRICE_SCALE, PRICE_SCALE),
      );
    }
    return this.reprice();
  }

  /** Of one process, or of everything. */
  spent(processId: string | null = null): bigint {
    const own = [...this.lines.values()].filter(
      ({ heading }) => processId === null || heading.processId === processId,
    );
    return sumOf(own.map(({ amount }) => amount));
  }

  describe(): StatementLine[] {
    return describeLines(this.lines.values(), this.tariff.currency);
  }

  usage(): Record<Meter, string> {
    const totalOf = (meter: Meter): string => {
      const own = [...this.lines.values()].filter(
        ({ heading }) => heading.meter === meter && heading.kind !== 'flat',
      );
      return quantityText(sumOf(own.map(({ quantity }) => quantity)), this.units[meter]);
    };
    return Object.fromEntries(METERS.map((meter) => [meter, totalOf(meter)])) as Record<Meter, string>;
  }

  private addFee({ plan }: Tenure): void {
    const price = scaled(plan.fee, PRICE_DIGITS);
    if (price === 0n) return;
    this.grow(`fee\0${plan.name}`, 1n, () =>
      this.open({ kind: 'fee', plan: plan.name }, this.quarters, price),
    );
  }

  private use({ time, tenure, prices }: Moment, meter: Meter, processId: string, used: number): void {
    if (used <= 0) return;
    const unit = this.units[meter];
    const plan = tenure?.plan.name ?? null;
    const key = `${meter}\0${processId}\0${plan ?? ''}`;
    const ranked = prices?.rateOf(meter, processId, time);
    if (!tenure || !prices || !ranked)
      return this.grow(key, BigInt(used), () => this.open({ meter, processId, plan }, unit, 0n));

    const { rate, place, scope } = ranked;
    const { policy, version: priceVersion } = prices.version;
    const heading = { kind: 'usage', meter, processId, plan, policy, priceVersion, rate: place } as const;
    const rateKey = `${key}\0${priceVersion}\0${place}`;
    if (rate.kind === 'flat') {
      this.grow(rateKey, BigInt(used), () => this.open(heading, unit, 0n));
      if (this.flatScopes.has(scope)) return;
      this.flatScopes.add(scope);
      const flat = { ...heading, kind: 'flat', processId: rate.processId ?? null } as const;
      return this.grow(`flat\0${scope}`, 1n, () => this.open(flat, 1n, scaled(rate.amount, PRICE_DIGITS)));
    }

    const free = this.takeIncluded(tenure, meter, BigInt(used));
    this.grow(`${key}\0included`, free, () =>
      this.open({ kind: 'included', meter, processId, plan }, unit, 0n),
    );
    const tiers = this.tiersOf(ranked);
    const { kind, per = 1 } = rate;
    let count = this.counts.get(scope) ?? 0n;
    const end = count + BigInt(used) - free;
    this.counts.set(scope, end);
    if (kind === 'volume') {
      const open = (): Line => ({ ...this.open({ ...heading, per }, unit, 0n), volume: { scope, tiers } });
      return this.grow(rateKey, end - count, open);
    }
    for (const [index, { upTo = end, price }] of tiers.entries()) {
      const part = least(upTo, end) - count;
      if (part <= 0n) continue;
      const tier = kind === 'graduated' ? index + 1 : null;
      this.grow(`${rateKey}\0${index}`, part, () => this.open({ ...heading, per, tier }, unit, price));
      count += part;
    }
  }

  /** A plan that holds for part of the month includes that part of its amounts. */
  private takeIncluded({ plan, start, end }: Tenure, meter: Meter, used: bigint): bigint {
    const included = plan.included[meter];
    if (included === undefined) return 0n;
    const key = `${start}\0${meter}`;
    const held = quartersIn({ start: Math.max(start, this.month.start), end: Math.min(end, this.month.end) });
    const left =
      this.allowances.get(key) ?? (times(included, this.units[meter]) * BigInt(held)) / this.quarters;
    const taken = least(left, used);
    this.allowances.set(key, left - taken);
    return taken;
  }

  private tiersOf(ranked: RankedRate): Tier[] {
    const { rate } = ranked;
    const known = this.tiers.get(ranked);
    if (known || rate.kind === 'flat') return known ?? [];
    const given = rate.kind === 'perUnit' ? [{ upTo: undefined, unitPrice: rate.unitPrice }] : rate.tiers;
    const tiers = given.map(({ upTo, unitPrice }) => ({
      upTo: upTo === undefined ? undefined : times(upTo, this.units[rate.meter]),
      price: scaled(unitPrice, PRICE_DIGITS),
    }));
    this.tiers.set(ranked, tiers);
    return tiers;
  }

  private open(given: Partial<Heading>, unit: bigint, price: bigint): Line {
    const heading = { ...BLANK_HEADING, ...given };
    return { heading, unit, price, tier: heading.tier, quantity: 0n, amount: 0n };
  }

  private grow(key: string, quantity: bigint, open: () => Line): void {
    if (quantity === 0n) return;
    let line = this.lines.get(key);
    if (!line) this.lines.set(key, (line = open()));
    line.quantity += quantity;
    this.changed.add(line);
  }

  /** A volume tier that is reached now changes the price of earlier units now, so that past charges stand. */
  private reprice(): Charges {
    const charges: Charges = new Map();
    for (const line of this.lines.values()) {
      if (!line.volume) continue;
      const count = this.counts.get(line.volume.scope) ?? 0n;
      const index = line.volume.tiers.findIndex(({ upTo = count }) => count <= upTo);
      if (line.tier === index + 1) continue;
      line.tier = index + 1;
      line.price = (line.volume.tiers[index] as Tier).price;
      this.changed.add(line);
    }
    for (const line of this.changed) {
      const change = amountOfLine(line, this.smallest) - line.amount;
      if (change === 0n) continue;
      line.amount += change;
      charges.set(line.heading.processId, (charges.get(line.heading.processId) ?? 0n) + change);
    }
    this.changed.clear();
    return charges;
  }
}
