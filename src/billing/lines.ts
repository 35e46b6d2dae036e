// A statement's line while its month is being priced. Its amount is always its whole quantity's, rounded once.
import type { Meter, StatementLine } from '../protocol/index.js';
import { divideRounded, moneyText, PRICE_SCALE, trimmed } from './money.js';
import { METERS } from './tariff.js';

export type Heading = Omit<StatementLine, 'quantity' | 'unitPrice' | 'amount'>;

export interface Line {
  readonly heading: Heading;
  /** How many of `quantity` make one of the unit that is priced, such as 1,000 ms for a second. */
  readonly unit: bigint;
  quantity: bigint;
  /** In 10^-12. */
  price: bigint;
  tier: number | null;
  amount: bigint;
  /** The month's total of this scope chooses its tier. */
  readonly volume?: { readonly scope: string; readonly tiers: readonly Tier[] };
}

export interface Tier {
  readonly upTo: bigint | undefined;
  readonly price: bigint;
}

const KINDS: readonly StatementLine['kind'][] = ['fee', 'flat', 'included', 'usage', 'unpriced', 'other'];

export const BLANK_HEADING: Heading = {
  kind: 'unpriced',
  name: null,
  meter: null,
  processId: null,
  plan: null,
  policy: null,
  priceVersion: null,
  rate: null,
  tier: null,
  per: 1,
};

export const byText = (first: string, second: string): number =>
  Number(first > second) - Number(first < second);

/** `smallest` is how many of the currency's smallest unit make one. */
export function amountOfLine({ quantity, price, unit, heading }: Line, smallest: bigint): bigint {
  return divideRounded(quantity * price * smallest, unit * BigInt(heading.per) * PRICE_SCALE);
}

export const quantityText = (quantity: bigint, unit: bigint): string =>
  trimmed(divideRounded(quantity * PRICE_SCALE, unit));

/** Fees first, then by meter and process, and otherwise in the order in which they arose. */
export function describeLines(lines: Iterable<Line>, currency: string | null): StatementLine[] {
  const groupOf = (kind: Heading['kind'], meter: Meter | null): number =>
    meter === null ? (kind === 'fee' ? -1 : METERS.length) : METERS.indexOf(meter);
  return [...lines]
    .sort(
      ({ heading: first }, { heading: second }) =>
        groupOf(first.kind, first.meter) - groupOf(second.kind, second.meter) ||
        byText(first.processId ?? '', second.processId ?? '') ||
        KINDS.indexOf(first.kind) - KINDS.indexOf(second.kind),
    )
    .map(({ heading, tier, quantity, unit, price, amount }) => ({
      ...heading,
      tier,
      quantity: quantityText(quantity, unit),
      unitPrice: trimmed(price),
      amount: moneyText(amount, currency),
    }));
}
