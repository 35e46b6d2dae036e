import { Decimal, LIMITS, type Numeric } from '../../protocol/index.js';
import { compareNumbers, fromDecimal, isInteger, negateNumber, SERIES_STEPS, toDecimal } from '../numbers.js';
import { nullBecause } from '../reasons.js';
import { spend } from '../work.js';
import { type BuiltIn, define, integer, number, optional, text } from './signature.js';

type Rounding = typeof Decimal.rounding;

const ROOT_STEPS = 400;
/** Lets `modulo` take the divisor's sign. */
const FlooredDecimal = Decimal.clone({ modulo: Decimal.ROUND_FLOOR });
/** Java's names, which Camunda takes as a third argument of `decimal`. */
const ROUNDINGS = new Map<string, Rounding>([
  ['UP', Decimal.ROUND_UP],
  ['DOWN', Decimal.ROUND_DOWN],
  ['CEILING', Decimal.ROUND_CEIL],
  ['FLOOR', Decimal.ROUND_FLOOR],
  ['HALF_UP', Decimal.ROUND_HALF_UP],
  ['HALF_DOWN', Decimal.ROUND_HALF_DOWN],
  ['HALF_EVEN', Decimal.ROUND_HALF_EVEN],
]);

function round(value: Numeric, scale: number, rounding: Rounding): Numeric | null {
  if (Math.abs(scale) > LIMITS.numberExponentMax) return nullBecause('the scale to round to is out of range');
  if (scale >= 0 && Number.isSafeInteger(value)) return value;
  if (scale >= 0) return fromDecimal(toDecimal(value).toDecimalPlaces(scale, rounding));
  return fromDecimal(toDecimal(value).toNearest(`1e${-scale}`, rounding));
}

function rounder(name: string, rounding: Rounding, toWhole?: (value: number) => number): BuiltIn {
  return define(name, [number('n'), optional(integer('scale'))], (value, scale) =>
    toWhole && !scale && typeof value === 'number' ? toWhole(value) + 0 : round(value, scale ?? 0, rounding),
  );
}

function modulo(dividend: Numeric, divisor: Numeric): Numeric | null {
  if (compareNumbers(divisor, 0) === 0) return nullBecause('a number cannot be divided by zero');
  if (Number.isSafeInteger(dividend) && Number.isSafeInteger(divisor)) {
    const remainder = (dividend as number) % (divisor as number);
    return remainder !== 0 && remainder < 0 !== (divisor as number) < 0
      ? remainder + (divisor as number)
      : remainder + 0;
  }
  return fromDecimal(new Decimal(FlooredDecimal.mod(toDecimal(dividend), toDecimal(divisor))));
}

/** Cuts a long operand short, so that the cost of a series is bounded. */
function operand(value: Numeric, steps: number): Decimal {
  spend(steps);
  return toDecimal(value).toSignificantDigits(2 * Decimal.precision);
}

export function squareRoot(value: Numeric): Numeric | null {
  if (compareNumbers(value, 0) < 0) return nullBecause('a negative number has no square root');
  return fromDecimal(operand(value, ROOT_STEPS).sqrt());
}

export const NUMERIC_FUNCTIONS: readonly BuiltIn[] = [
  define('decimal', [number('n'), integer('scale'), optional(text('mode'))], (value, scale, mode) => {
    const rounding = ROUNDINGS.get(mode?.toUpperCase() ?? 'HALF_EVEN');
    return rounding === undefined
      ? nullBecause('decimal() has no such rounding mode')
      : round(value, scale, rounding);
  }),
  rounder('floor', Decimal.ROUND_FLOOR, Math.floor),
  rounder('ceiling', Decimal.ROUND_CEIL, Math.ceil),
  rounder('round up', Decimal.ROUND_UP),
  rounder('round down', Decimal.ROUND_DOWN, Math.trunc),
  rounder('round half up', Decimal.ROUND_HALF_UP),
  rounder('round half down', Decimal.ROUND_HALF_DOWN),
  // Camunda calls the parameter `number`, and DMN calls it `n`.
  ...['number', 'n'].map((name) =>
    define('abs', [number(name)], (value) => (compareNumbers(value, 0) < 0 ? negateNumber(value) : value)),
  ),
  define('modulo', [number('dividend'), number('divisor')], modulo),
  define('sqrt', [number('number')], squareRoot),
  define('log', [number('number')], (value) =>
    compareNumbers(value, 0) > 0
      ? fromDecimal(operand(value, SERIES_STEPS).ln())
      : nullBecause('only a positive number has a logarithm'),
  ),
  define('exp', [number('number')], (value) =>
    // Beyond this the result is out of range anyway, and the series would be long.
    fromDecimal(operand(value, SERIES_STEPS).clamp(-20_000, 20_000).exp()),
  ),
  define('odd', [number('number')], (value) => isInteger(value) && modulo(value, 2) === 1),
  define('even', [number('number')], (value) => isInteger(value) && modulo(value, 2) === 0),
  define('random number', [], (context) => context.random()),
];
