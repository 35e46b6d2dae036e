import { Identities, isSame } from '../comparison.js';
import { nullBecause, wrongType } from '../reasons.js';
import { FeelFunction, type FeelValue } from '../values.js';
import { spend } from '../work.js';
import { anything, type BuiltIn, define, integer, kind, list, optional, rest } from './signature.js';

const twoPlaceFunction = kind('a function of two parameters', (value) =>
  value instanceof FeelFunction && value.parameters.length === 2 ? value : undefined,
);

/** Pays for a native copy, which moves four items in a step. */
function copying(values: FeelValue[]): FeelValue[] {
  spend(values.length >> 2);
  return values;
}

/** Runs `use` with the index of a position, which counts from 1 or back from -1. */
function at(name: string, length: number, position: number, use: (index: number) => FeelValue): FeelValue {
  const index = position < 0 ? length + position : position - 1;
  return index >= 0 && index < length
    ? use(index)
    : nullBecause(`the position given to ${name}() is outside the list`);
}

function sublist(values: FeelValue[], position: number, length: number | null): FeelValue {
  if (position === 0) return nullBecause('positions in a list start at 1');
  const start = position < 0 ? Math.max(values.length + position, 0) : position - 1;
  return copying(values.slice(start, length === null ? undefined : start + Math.max(length, 0)));
}

/** An argument that is not a list stands for a list of one. */
function concatenate(lists: FeelValue[]): FeelValue[] {
  const result: FeelValue[] = [];
  for (const each of lists) {
    const values = Array.isArray(each) ? each : [each];
    spend(1 + (values.length >> 1));
    for (const value of values) result.push(value);
  }
  return result;
}

function flatten(values: FeelValue[], result: FeelValue[]): FeelValue[] {
  spend(1 + values.length);
  for (const value of values) {
    if (Array.isArray(value)) flatten(value, result);
    else result.push(value);
  }
  return result;
}

/** The different values that occur at least so often, in the order in which they first occur. */
function occurring(values: FeelValue[], timesMin: number): FeelValue[] {
  const identities = new Identities();
  const tallies = new Map<string, { value: FeelValue; times: number }>();
  for (const value of values) {
    const key = identities.keyOf(value);
    const tally = tallies.get(key);
    if (tally) tally.times++;
    else tallies.set(key, { value, times: 1 });
  }
  return [...tallies.values()].filter(({ times }) => times >= timesMin).map(({ value }) => value);
}

/** A stable merge sort. The native one would need two calls of `precedes` to tell equal from greater. */
function sort(values: FeelValue[], precedes: FeelFunction): FeelValue[] | null {
  if (values.length < 2) return values;
  const left = sort(values.slice(0, values.length >> 1), precedes);
  const right = left && sort(values.slice(values.length >> 1), precedes);
  if (!left || !right) return null;
  const merged: FeelValue[] = [];
  let taken = 0;
  for (const value of left) {
    while (taken < right.length) {
      const other = right[taken] ?? null;
      const isFirst = precedes.call([other, value]);
      if (typeof isFirst !== 'boolean')
        return wrongType("'precedes' of sort() must give true or false, not %", isFirst);
      if (!isFirst) break;
      merged.push(other);
      taken++;
    }
    merged.push(value);
  }
  return merged.concat(right.slice(taken));
}

function partition(values: FeelValue[], size: number): FeelValue {
  if (size < 1) return nullBecause("'size' of partition() must be at least 1");
  const parts: FeelValue[][] = [];
  for (let start = 0; start < values.length; start += size) {
    spend(2);
    parts.push(copying(values.slice(start, start + size)));
  }
  return parts;
}

export const LIST_FUNCTIONS: readonly BuiltIn[] = [
  define('count', [list('list')], (values) => values.length),
  define('is empty', [list('list')], (values) => values.length === 0),
  define('list contains', [list('list'), anything('element')], (values, element) =>
    values.some((value) => isSame(value, element)),
  ),
  define('index of', [list('list'), anything('match')], (values, match) => {
    const positions: number[] = [];
    values.forEach((value, index) => {
      if (isSame(value, match)) positions.push(index + 1);
    });
    return positions;
  }),
  define('sublist', [list('list'), integer('start position'), optional(integer('length'))], sublist),
  define('append', [list('list'), rest(list('items'))], (values, items) => copying(values).concat(items)),
  define('concatenate', [rest(list('lists'))], concatenate),
  define(
    'insert before',
    [list('list'), integer('position'), anything('newItem')],
    (values, position, item) =>
      // The position after the last item is allowed too, or nothing could be put in an empty list.
      at('insert before', values.length + (position > 0 ? 1 : 0), position, (index) =>
        copying(values).toSpliced(index, 0, item),
      ),
  ),
  define('remove', [list('list'), integer('position')], (values, position) =>
    at('remove', values.length, position, (index) => copying(values).toSpliced(index, 1)),
  ),
  define('list replace', [list('list'), integer('position'), anything('newItem')], (values, position, item) =>
    at('list replace', values.length, position, (index) => copying(values).with(index, item)),
  ),
  define(
    'list replace',
    [list('list'), twoPlaceFunction('match'), anything('newItem')],
    (values, match, item) => values.map((value) => (match.call([value, item]) === true ? item : value)),
  ),
  define('reverse', [list('list')], (values) => copying(values).toReversed()),
  define('union', [rest(list('list'))], (lists) => occurring(concatenate(lists), 1)),
  define('distinct values', [list('list')], (values) => occurring(values, 1)),
  define('duplicate values', [list('list')], (values) => occurring(values, 2)),
  define('flatten', [list('list')], (values) => flatten(values, [])),
  define('sort', [list('list'), twoPlaceFunction('precedes')], sort),
  define('partition', [list('list'), integer('size')], partition),
];
