import { compareNumbers, formatNumber, isNumeric } from './numbers.js';
import { nullBecause, wrongType } from './reasons.js';
import { asTemporal } from './temporal/host.js';
import { type FeelTemporal, hasZone, positionOf, shareScale } from './temporal/values.js';
import { formatValue } from './text.js';
import {
  type Entries,
  entryOf,
  FeelFunction,
  FeelRange,
  type FeelValue,
  isEntries,
  typeNameOf,
} from './values.js';
import { spend, spendOnKey, spendOnText } from './work.js';

function compareTemporals(left: FeelTemporal, right: FeelTemporal): number {
  const difference = positionOf(left) - positionOf(right);
  return difference < 0n ? -1 : difference > 0n ? 1 : 0;
}

function incomparable(left: FeelValue, right: FeelValue): null {
  const type = asTemporal(left)?.type;
  if (type !== undefined && type === asTemporal(right)?.type) {
    return nullBecause(`a local ${type} cannot be mixed with one that has an offset`);
  }
  return wrongType('% cannot be compared with %', left, right);
}

/** -1, 0 or 1, or null if the two have no order. */
export function compare(left: FeelValue, right: FeelValue): number | null {
  if (isNumeric(left) && isNumeric(right)) return compareNumbers(left, right);
  if (typeof left === 'string' && typeof right === 'string') {
    spendOnText(left.length + right.length);
    return left === right ? 0 : left < right ? -1 : 1;
  }
  const first = asTemporal(left);
  const second = asTemporal(right);
  return first && second && shareScale(first, second)
    ? compareTemporals(first, second)
    : incomparable(left, right);
}

function sameEntries(left: Entries, right: Entries): boolean {
  const names = Object.keys(left);
  const count = Object.keys(right).length;
  spend(2 * (names.length + count));
  if (names.length !== count) return false;
  return names.every((name) => {
    const other = entryOf(right, name);
    return other !== undefined && isSame(left[name] ?? null, other);
  });
}

function sameRanges(left: FeelRange, right: FeelRange): boolean {
  if (left.startIncluded !== right.startIncluded || left.endIncluded !== right.endIncluded) return false;
  return isSame(left.start, right.start) && isSame(left.end, right.end);
}

/** Null if the types differ. */
function equality(left: FeelValue, right: FeelValue): boolean | null {
  if (typeof left === 'string' && typeof right === 'string') {
    if (left.length !== right.length) return false;
    spendOnText(2 * left.length);
    return left === right;
  }
  if (left === null || right === null) return left === right;
  if (typeof left === 'boolean') return typeof right === 'boolean' ? left === right : null;
  if (isNumeric(left)) return isNumeric(right) ? compareNumbers(left, right) === 0 : null;
  if (Array.isArray(left)) {
    if (!Array.isArray(right)) return null;
    return left.length === right.length && left.every((item, index) => isSame(item, right[index] ?? null));
  }
  if (isEntries(left)) return isEntries(right) ? sameEntries(left, right) : null;
  if (left instanceof FeelRange) return right instanceof FeelRange ? sameRanges(left, right) : null;
  if (left instanceof FeelFunction) return right instanceof FeelFunction ? left === right : null;
  const first = asTemporal(left);
  const second = asTemporal(right);
  if (first && second) return shareScale(first, second) ? compareTemporals(first, second) === 0 : null;
  // Bytes and mixed durations are equal if they print alike.
  return typeNameOf(left) === typeNameOf(right) ? formatValue(left) === formatValue(right) : null;
}

/** FEEL's `=`: anything may be compared with null, and otherwise different types give null. */
export function equals(left: FeelValue, right: FeelValue): boolean | null {
  return equality(left, right) ?? incomparable(left, right);
}

/** Equality among the items of lists, where different types are simply different. */
export function isSame(left: FeelValue, right: FeelValue): boolean {
  spend(1);
  return equality(left, right) === true;
}

/** FEEL's `and` of two results. */
export function both(first: boolean | null, second: boolean | null): boolean | null {
  if (first === false || second === false) return false;
  return first === null || second === null ? null : true;
}

/** Whether `low` comes before `high`, or also whether they are equal if `included`. */
export function isOrdered(low: FeelValue, high: FeelValue, included: boolean): boolean | null {
  const order = compare(low, high);
  return order === null ? null : included ? order <= 0 : order < 0;
}

export function isInRange(point: FeelValue, range: FeelRange): boolean | null {
  const fromStart = range.start === null || isOrdered(range.start, point, range.startIncluded);
  return both(fromStart, range.end === null || isOrdered(point, range.end, range.endIncluded));
}

/** Gives equal values equal keys, so that finding duplicates takes linear time. */
export class Identities {
  private readonly functions = new Map<FeelFunction, number>();

  keyOf(value: FeelValue): string {
    const key = this.spell(value);
    spendOnKey(key);
    return key;
  }

  private spell(value: FeelValue): string {
    spend(2);
    if (typeof value === 'string') {
      spendOnText(value.length);
      return `${value.length}"${value}`;
    }
    if (value === null || typeof value === 'boolean') return String(value);
    if (isNumeric(value)) return formatNumber(value);
    if (Array.isArray(value)) return this.join('[', value);
    if (isEntries(value)) {
      const names = Object.keys(value).sort();
      return this.join('{', [...names, ...names.map((name) => value[name] ?? null)]);
    }
    if (value instanceof FeelRange)
      return this.join('<', [value.start, value.end, value.startIncluded, value.endIncluded]);
    if (value instanceof FeelFunction) {
      if (!this.functions.has(value)) this.functions.set(value, this.functions.size);
      return `function ${this.functions.get(value) ?? 0}`;
    }
    const temporal = asTemporal(value);
    if (temporal) return `${temporal.type}${hasZone(temporal) ? '@' : ' '}${positionOf(temporal)}`;
    return `${typeNameOf(value)} ${formatValue(value)}`;
  }

  private join(opening: string, parts: FeelValue[]): string {
    const spelled = parts.map((part) => this.spell(part));
    spendOnText(spelled.reduce((length, part) => length + part.length, 0));
    return `${opening}${spelled.join(',')})`;
  }
}
