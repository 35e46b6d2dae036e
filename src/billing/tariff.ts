// Which plan, price version and rate hold at a moment.
import type { BillingPlan, Meter, PriceVersion, Rate } from '../protocol/index.js';
import { Calendar, type Span, weekOf } from './calendar.js';

export const METERS = ['instances', 'tasks', 'workSeconds', 'storage'] as const satisfies Meter[];

export interface RankedRate {
  readonly rate: Rate;
  /** From 1. */
  readonly place: number;
  /** The same for rates of any version that cover the same usage. Tiers are counted by it. */
  readonly scope: string;
  readonly week: readonly boolean[] | undefined;
}

export function scopeOf({ meter, processId, when }: Rate): string {
  const changes = weekOf(when).flatMap((isIn, at, week) => (isIn === (week[at - 1] ?? false) ? [] : [at]));
  return `${meter}\0${processId ?? ''}\0${changes.join()}`;
}

const specificityOf = ({ processId, when }: Rate): number =>
  (processId === undefined ? 0 : 2) + (when === undefined ? 0 : 1);

/** The highest version that has taken effect, so that a new one also replaces any that was scheduled after it. */
export function versionAt(versions: readonly PriceVersion[], time: number): PriceVersion | undefined {
  return versions.findLast(({ effectiveFrom }) => Date.parse(effectiveFrom) <= time);
}

export class Prices {
  private readonly calendar: Calendar;
  private readonly byMeter = new Map<Meter, RankedRate[]>();

  constructor(readonly version: PriceVersion) {
    this.calendar = new Calendar(version.timeZone);
    const ranked = version.rates
      .map((rate, index) => ({
        rate,
        place: index + 1,
        scope: scopeOf(rate),
        week: rate.when && weekOf(rate.when),
      }))
      .sort((first, second) => specificityOf(second.rate) - specificityOf(first.rate));
    for (const meter of METERS) {
      this.byMeter.set(
        meter,
        ranked.filter(({ rate }) => rate.meter === meter),
      );
    }
  }

  rateOf(meter: Meter, processId: string, time: number): RankedRate | undefined {
    return this.byMeter
      .get(meter)
      ?.find(
        ({ rate, week }) =>
          (rate.processId ?? processId) === processId && (week?.[this.calendar.quarterOfWeek(time)] ?? true),
      );
  }
}

/** The time that a tenant spends on one plan. */
export interface Tenure extends Span {
  readonly plan: BillingPlan;
  /** Of the plan's policy, rising. */
  readonly versions: readonly PriceVersion[];
}

export class Tariff {
  private readonly prices = new Map<PriceVersion, Prices>();

  constructor(
    readonly currency: string | null,
    readonly tenures: readonly Tenure[],
  ) {}

  tenureAt(time: number): Tenure | undefined {
    return this.tenures.findLast(({ start, end }) => start <= time && time < end);
  }

  pricesAt({ versions }: Tenure, time: number): Prices | undefined {
    const version = versionAt(versions, time);
    if (!version) return undefined;
    if (!this.prices.has(version)) this.prices.set(version, new Prices(version));
    return this.prices.get(version);
  }
}
