import { expect, it } from 'vitest';
import { compileUnaryTests, FeelError, type FeelValue } from '../../src/feel/index.js';
import { contextOf } from './evaluate.js';

const context = contextOf({ limit: 10, vip: ['ann', 'bo'], isOpen: true });

it.each<[string, FeelValue, boolean | null]>([
  ['-', null, true],
  [' ', 1, true],
  ['-1', -1, true],
  ['"gold"', 'gold', true],
  ['"gold", "silver"', 'tin', false],
  ['5', '5', null],
  ['null', null, true],
  ['5', null, false],
  ['not(null)', 0, true],
  ['true', false, false],
  ['false', false, true],
  ['true', 5, null],
  ['< limit', 9, true],
  ['<= limit - 2', 9, false],
  ['!= 3', 4, true],
  ['= 3', 3, true],
  ['< 5', null, null],
  ['< 5, > 50', 70, true],
  ['< 5, null', null, true],
  ['> 1 and < 5', 7, false],
  ['< 1 or > 5', 7, true],
  ['[1..limit]', 10, true],
  ['[1..limit[', 10, false],
  [']1..3], 7', 7, true],
  ['not(1, 2)', 3, true],
  ['not([1..5])', 3, false],
  ['not(< 5)', null, null],
  ['not("a")', null, true],
  ['vip', 'bo', true],
  ['not(vip)', 'cy', true],
  ['[1, 2]', [1, 2], true],
  ['limit * 2', 20, true],
  ['starts with(?, "+44")', '+4479', true],
  ['? > 1 and ? < 5', 7, false],
  ['? + 1', 1, null],
  ['?.tier = 1', { tier: 1 }, true],
  ['not(contains(?, "x")) and isOpen', 'abc', true],
  ['? = false', false, true],
  ['limit > 5', 'anything', true],
  ['>= date and time("2031-01-01T00:00:00Z")', new Date('2031-06-01'), true],
])('%j on %j gives %j', (source, input, expected) => {
  expect(compileUnaryTests(source).test(input, context)).toBe(expected);
});

it('lists the variables that it reads, without the input', () => {
  expect(compileUnaryTests('< low, ? > high').names).toEqual(['low', 'high']);
});

it('refuses bad syntax', () => {
  expect(() => compileUnaryTests('1,')).toThrow(FeelError);
});
