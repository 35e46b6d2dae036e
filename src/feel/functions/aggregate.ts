// Functions that reduce a list to one value.
import type { Numeric } from '../../protocol/index.js';
import { compare } from '../comparison.js';
import {
  addNumbers,
  compareNumbers,
  divideNumbers,
  isNumeric,
  multiplyNumbers,
  subtractNumbers,
} from '../numbers.js';
import { nullBecause } from '../reasons.js';
import type { FeelValue } from '../values.js';
import { spend } from '../work.js';
import { squareRoot } from './numeric.js';
import { type BuiltIn, define, list, listOf, spread } from './signature.js';

const numbers = spread(listOf('numbers', isNumeric)('list'));
const items = spread(list('list'));

function sum(values: Numeric[]): Numeric {
  return values.reduce(addNumbers, 0);
}

function mean(values: Numeric[]): Numeric | null {
  return divideNumbers(sum(values), values.length);
}

function sorted(values: Numeric[]): Numeric[] {
  spend((values.length * (32 - Math.clz32(values.length))) >> 2);
  return values.toSorted(compareNumbers);
}

function median(values: Numeric[]): Numeric | null {
  return mean(sorted(values).slice((values.length - 1) >> 1, (values.length >> 1) + 1));
}

/** Of a sample, so it divides by one less than the count. */
function standardDeviation(values: Numeric[]): Numeric | null {
  if (values.length < 2) return nullBecause('stddev() needs at least two numbers');
  const centre = mean(values) ?? 0;
  const squares = values
    .map((value) => subtractNumbers(value, centre))
    .map((gap) => multiplyNumbers(gap, gap));
  return squareRoot(divideNumbers(sum(squares), values.length - 1) ?? 0);
}

function mode(values: Numeric[]): Numeric[] {
  let modes: Numeric[] = [];
  let longest = 0;
  let run = 0;
  let previous: Numeric | null = null;
  for (const value of sorted(values)) {
    run = previous !== null && compareNumbers(previous, value) === 0 ? run + 1 : 1;
    previous = value;
    if (run > longest) [modes, longest] = [[], run];
    if (run === longest) modes.push(value);
  }
  return modes;
}

function ofNumbers(name: string, reduce: (values: Numeric[]) => FeelValue): BuiltIn {
  const empty = `${name}() needs at least one number`;
  return define(name, [numbers], (values) => (values.length === 0 ? nullBecause(empty) : reduce(values)));
}

function extreme(name: string, sign: number): BuiltIn {
  return define(name, [items], (values) => {
    spend(values.length);
    let best = values[0];
    if (best === undefined) return nullBecause(`${name}() needs at least one item`);
    for (const value of values) {
      const order = compare(value, best);
      if (order === null) return null;
      if (order === sign) best = value;
    }
    return best;
  });
}

function junction(name: string, decisive: boolean): BuiltIn {
  return define(name, [items], (values) => {
    spend(values.length);
    if (values.includes(decisive)) return decisive;
    return values.every((value) => value === !decisive)
      ? !decisive
      : nullBecause(`an item given to ${name}() is not true or false`);
  });
}

export const AGGREGATE_FUNCTIONS: readonly BuiltIn[] = [
  extreme('min', -1),
  extreme('max', 1),
  ofNumbers('sum', sum),
  ofNumbers('product', (values) => values.reduce(multiplyNumbers, 1)),
  ofNumbers('mean', mean),
  ofNumbers('median', median),
  ofNumbers('stddev', standardDeviation),
  define('mode', [numbers], mode),
  junction('all', false),
  junction('and', false),
  junction('any', true),
  junction('or', true),
];
