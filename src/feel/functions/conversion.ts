// To and from text. The conversions that make dates, times and durations are with the temporal functions.
import { LIMITS, type Numeric, parseJson, parseNumber } from '../../protocol/index.js';
import { toDecimal } from '../numbers.js';
import { nullBecause } from '../reasons.js';
import { formatJson, formatValue } from '../text.js';
import type { FeelValue } from '../values.js';
import { spend } from '../work.js';
import { anything, type BuiltIn, define, optional, text } from './signature.js';

const NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;
const PLAIN_NUMBER = /^-?\d{1,9}(?:\.\d{1,6})?$/;
const GROUPING_SEPARATORS = [null, ' ', ',', '.'];
const DECIMAL_SEPARATORS = [null, ',', '.'];
/** Only where JSON can have a number, so that identifiers in hexadecimal do not count. */
const LONG_EXPONENT = /[eE][+-]?(\d{2,})(?=\s*(?:[,\]}]|$))/g;
/** Throwing and catching an error, with its stack trace. */
const FAILURE_STEPS = 200;

function toNumber(from: string, grouping: string | null, point: string | null): Numeric | null {
  if (
    !GROUPING_SEPARATORS.includes(grouping) ||
    !DECIMAL_SEPARATORS.includes(point) ||
    (point !== null && point === grouping)
  ) {
    return nullBecause('number() was given separators that it cannot use');
  }
  spend(from.length >> 2);
  const ungrouped = grouping === null ? from : from.replaceAll(grouping, '');
  const digits = point === null ? ungrouped : ungrouped.replace(point, '.');
  if (PLAIN_NUMBER.test(digits)) return Number(digits) + 0;
  if (!NUMBER.test(digits)) return nullBecause('number() was given text that is not a number');
  let value: Numeric;
  try {
    value = parseNumber(digits);
  } catch {
    spend(FAILURE_STEPS);
    return nullBecause('number() was given a number that is out of range');
  }
  // Pays for the digits.
  toDecimal(value);
  return value;
}

function fromJson(json: string): FeelValue {
  // Two characters make a list, which takes some 60 bytes, and six make an integer of 4,000 digits.
  spend(10 + json.length);
  for (const [, exponent] of json.matchAll(LONG_EXPONENT))
    spend(20 + Math.min(Number(exponent), LIMITS.numberExponentMax));
  try {
    return parseJson(json) as FeelValue;
  } catch {
    spend(FAILURE_STEPS);
    return nullBecause('from json() was given text that is not valid JSON, or is nested too deeply');
  }
}

export const CONVERSION_FUNCTIONS: readonly BuiltIn[] = [
  define('string', [anything('from')], (from) => (from === null ? null : formatValue(from))),
  define(
    'number',
    [text('from'), optional(text('grouping separator')), optional(text('decimal separator'))],
    toNumber,
  ),
  define('to json', [anything('value')], formatJson),
  define('from json', [text('value')], fromJson),
];
