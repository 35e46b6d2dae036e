// Decimal arithmetic. Doubles are used wherever they provably give the same answer.
import { Decimal, LIMITS, messageOf, narrowDecimal, type Numeric } from '../protocol/index.js';
import { FeelError } from './error.js';
import { nullBecause } from './reasons.js';
import { spend } from './work.js';

/** A decimal of up to 15 digits survives the trip through a double. */
const EXACT_BELOW = 1e15;
const DECIMAL_STEPS = 20;
/** Logarithms and fractional powers sum a series. */
export const SERIES_STEPS = 4000;

export function isNumeric(value: unknown): value is Numeric {
  return typeof value === 'number' || typeof value === 'bigint' || value instanceof Decimal;
}

/** Multiplying, dividing and printing are quadratic in the digits, counting those that the exponent implies. */
function spendOnDigits(decimal: Decimal): void {
  const digits = decimal.d.length * 7 + Math.abs(decimal.e);
  spend(DECIMAL_STEPS + (digits >> 2) + Math.floor((digits * digits) / 2000));
}

export function toDecimal(value: Numeric): Decimal {
  const decimal =
    typeof value === 'object' ? value : new Decimal(typeof value === 'bigint' ? String(value) : value);
  spendOnDigits(decimal);
  return decimal;
}

export function fromDecimal(decimal: Decimal): Numeric {
  // Too small to hold is zero, as in decimal128. Too large is an error.
  if (decimal.e < -LIMITS.numberExponentMax) return 0;
  let narrowed: Numeric;
  try {
    narrowed = narrowDecimal(decimal);
  } catch (error) {
    throw new FeelError(`A result is out of range: ${messageOf(error)}`);
  }
  spendOnDigits(decimal);
  return narrowed;
}

/** For positions and counts, where a fraction is cut off and anything huge is simply out of bounds. */
export function toInteger(value: Numeric): number {
  return Math.trunc(typeof value === 'object' ? value.trunc().toNumber() : Number(value)) + 0;
}

export function isInteger(value: Numeric): boolean {
  return typeof value === 'object' ? value.isInteger() : typeof value === 'bigint' || Number.isInteger(value);
}

/** The number as an exact count of 1/scale, or NaN. */
function scaled(value: number, scale: number): number {
  const count = Math.round(value * scale);
  return count / scale === value && Math.abs(count) < EXACT_BELOW ? count : NaN;
}

export function addNumbers(left: Numeric, right: Numeric): Numeric {
  if (typeof left === 'number' && typeof right === 'number') {
    const sum = left + right;
    if (Number.isSafeInteger(left) && Number.isSafeInteger(right) && Number.isSafeInteger(sum)) return sum;
    const millionths = scaled(left, 1e6) + scaled(right, 1e6);
    if (Math.abs(millionths) < EXACT_BELOW) return millionths / 1e6;
  }
  return fromDecimal(toDecimal(left).plus(toDecimal(right)));
}

export function negateNumber(value: Numeric): Numeric {
  if (typeof value === 'number') return 0 - value;
  return fromDecimal(toDecimal(value).negated());
}

export function subtractNumbers(left: Numeric, right: Numeric): Numeric {
  return addNumbers(left, negateNumber(right));
}

export function multiplyNumbers(left: Numeric, right: Numeric): Numeric {
  if (typeof left === 'number' && typeof right === 'number') {
    // Adding zero turns -0 into 0.
    const product = left * right + 0;
    if (Number.isSafeInteger(left) && Number.isSafeInteger(right) && Number.isSafeInteger(product))
      return product;
    const count = scaled(left, 1e4) * scaled(right, 1e4);
    if (Math.abs(count) < EXACT_BELOW) return count / 1e8 + 0;
  }
  return fromDecimal(toDecimal(left).times(toDecimal(right)));
}

export function divideNumbers(left: Numeric, right: Numeric): Numeric | null {
  if (compareNumbers(right, 0) === 0) return nullBecause('a number cannot be divided by zero');
  if (typeof left === 'number' && typeof right === 'number' && Number.isSafeInteger(right)) {
    if (Number.isSafeInteger(left) && left % right === 0) return left / right + 0;
    const millionths = scaled(left, 1e6);
    if (millionths % right === 0) return millionths / right / 1e6 + 0;
  }
  return fromDecimal(toDecimal(left).dividedBy(toDecimal(right)));
}

export function raiseNumber(base: Numeric, exponent: Numeric): Numeric | null {
  const power = toInteger(exponent);
  const isPlain = isInteger(exponent) && Number.isSafeInteger(power);
  spend(isPlain ? DECIMAL_STEPS * (64 - Math.clz32(Math.min(Math.abs(power), 2 ** 31)) * 2) : SERIES_STEPS);
  // Rounding first keeps the series short, whatever the length of the operands.
  const decimal = toDecimal(base).toSignificantDigits(2 * Decimal.precision);
  if (decimal.isZero() && compareNumbers(exponent, 0) < 0)
    return nullBecause('a number cannot be divided by zero');
  const result = decimal.pow(toDecimal(exponent).toSignificantDigits(2 * Decimal.precision));
  return result.isNaN() ? nullBecause('a negative number has no fractional power') : fromDecimal(result);
}

export function compareNumbers(left: Numeric, right: Numeric): number {
  // Doubles are in the same order as the decimals that they print as.
  if (typeof left === 'number' && typeof right === 'number') return left < right ? -1 : left > right ? 1 : 0;
  return toDecimal(left).comparedTo(toDecimal(right));
}

/** Never with an exponent, which FEEL's own notation lacks. */
export function formatNumber(value: Numeric): string {
  if (typeof value !== 'number') return toDecimal(value).toFixed();
  const text = String(value);
  return text.includes('e') ? toDecimal(value).toFixed() : text;
}
