import { describe, expect, it } from 'vitest';
import { compileExpression } from '../../src/feel/index.js';
import { contextOf, evaluate, table } from './evaluate.js';

const lines = [{ sku: 'pen', size: 3, tags: ['a'] }, { sku: 'ink', size: 12, tags: [] }, { sku: 'pad' }];

describe('comparison and logic', () => {
  table([
    ['missing = null', true],
    ['0 != null', true],
    ['1 = "1"', null],
    ['1 != "1"', null],
    ['null < 1', null],
    ['"apple" < "pear"', true],
    ['true > false', null],
    ['[1, [2]] = [1, [2.0]]', true],
    ['[1] = ["1"]', false],
    ['{a: 1, b: 2} = {b: 2, a: 1}', true],
    ['{a: null} = {b: null}', false],
    ['[1..2] = [1..2)', false],
    ['null and false', false],
    ['null and true', null],
    ['"yes" or true', true],
    ['"yes" or false', null],
    ['false and assert(1, false)', false],
    ['4 between 4 and 4', true],
    ['4 between 5 and null', false],
    ['4 between 3 and null', null],
    ['if null then 1 else 2', 2],
    ['if "true" then 1 else 2', 2],
    ['"sea" + "wall"', 'seawall'],
    ['"a" + 1', null],
    ['-"a"', null],
  ]);
});

describe('in and ranges', () => {
  table([
    ['2 in (1, 2)', true],
    ['2 in (< 1, > 5)', false],
    ['2 in [1, 3]', false],
    ['2 in [[1..3], 9]', true],
    ['5 in [1..5)', false],
    ['1 in ]1..5]', false],
    ['5 in (1..5]', true],
    ['"m" in ["a".."z"]', true],
    ['null in [1..5]', null],
    ['6 in (? > 5 and even(?))', true],
    ['6 in (? in (? = 6))', true],
    ['{r: [1..4), hit: 3 in r}.hit', true],
    ['{r: >= 3, hit: 2 in r}.hit', false],
    ['[[1..4).start, [1..4).end, [1..4).start included, [1..4).end included]', [1, 4, true, false]],
    ['[1.."z"] = null', true],
  ]);
});

describe('paths and filters', () => {
  table(
    [
      ['lines.size', [3, 12, null]],
      ['lines.tags', [['a'], [], null]],
      ['missing.a.b', null],
      ['"abc".length', null],
      ['lines[1].sku', 'pen'],
      ['lines[-1].sku', 'pad'],
      ['lines[0]', null],
      ['lines[4]', null],
      ['lines[-4]', null],
      ['lines[at].sku', 'ink'],
      ['lines[count(lines)].sku', 'pad'],
      ['lines[size > 5].sku', ['ink', 'pad']],
      ['lines[item.size > 5].sku', ['ink']],
      ['lines[sku = "none"][1]', null],
      ['lines[true].sku', ['pen', 'ink', 'pad']],
      ['lines[null]', []],
      ['[][1]', null],
      ['[][at]', null],
      ['[][item > 1]', []],
      ['[][true]', []],
      ['5[1]', null],
      ['[[1, 5], [2]][count(item[item > 4]) > 0]', [[1, 5]]],
      ['[{item: 1}, {item: 2}][item = 2]', [{ item: 2 }]],
      ['lines[count(tags[sku = "pen"]) = 1].sku', ['pen']],
    ],
    { lines, at: 2, size: 100 },
  );
});

describe('loops', () => {
  table([
    ['for n in [2, 4] return n + 1', [3, 5]],
    ['for n in 2..-1 return n', [2, 1, 0, -1]],
    ['for a in 1..3, b in a..2 return a * 10 + b', [11, 12, 22, 33, 32]],
    ['for n in (1..4) return n', [2, 3]],
    ['for d in @"2031-02-27"..@"2031-03-01" return d.day', [27, 28, 1]],
    ['for n in [] return n', []],
    ['for n in null return n', null],
    ['for n in "a".."c" return n', null],
    ['for n in 1..5 return n * get or else(partial[-1], 1)', [1, 2, 6, 24, 120]],
    ['for n in 1..3 return partial', [[], [[]], [[], [[]]]]],
    [
      'for f in (for n in 1..3 return function() [n, count(partial)]) return f()',
      [
        [1, 0],
        [2, 1],
        [3, 2],
      ],
    ],
    ['some n in [1, 8] satisfies n > 7', true],
    ['some n in [] satisfies true', false],
    ['some n in [null] satisfies n > 7', false],
    ['every n in [] satisfies false', true],
    ['every n in [8, null] satisfies n > 7', false],
    ['every a in [1, 2], b in [3, 4] satisfies a < b', true],
    ['every n in null satisfies true', null],
    ['some n in 1..2000000000 satisfies n = 3', true],
  ]);
});

describe('contexts and functions', () => {
  table(
    [
      ['{net: 10, tax: net / 5, sum: {all: net + tax}}', { net: 10, tax: 2, sum: { all: 12 } }],
      ['{x: x + 1, y: x}', { x: 6, y: 6 }],
      ['{a: b, b: 1}', { a: null, b: 1 }],
      ['{a: 1, a: a + 1}', { a: 2 }],
      [
        '{less: function(a, b) a - b, r: [less(5, 2), less(b: 5, a: 2), less(1), less(c: 1), less(a: 1)]}.r',
        [3, -3, null, null, null],
      ],
      ['{f: function(n) if n < 2 then 1 else n * f(n - 1)}.f(6)', 720],
      ['{adder: function(n) function(m) n + m, n: 100, r: adder(1)(2)}.r', 3],
      ['{sum: function(a) "mine", r: sum([1])}.r', 'mine'],
      ['{sum: sum([1, 2]), again: sum([sum, 1])}.again', 4],
      [
        '{f: function(n: number, s: list<string>) n, r: [f(1, ["a"]), f("1", []), f(1, [2])]}.r',
        [1, null, null],
      ],
      ['x(1)', null],
      ['(1)(2)', null],
    ],
    { x: 5 },
  );

  it('calls a function that another expression made', () => {
    const taxed = compileExpression('function(net) net * rate').evaluate(contextOf({ rate: 1.2 }));
    expect(evaluate('add tax(10)', { 'add tax': taxed, rate: 0 })).toBe(12);
  });
});

describe('instance of', () => {
  table([
    ['1.5 instance of number', true],
    ['"1" instance of number', false],
    ['null instance of Any', false],
    ['[] instance of Any', true],
    ['null instance of Null', true],
    ['1 instance of Customer', false],
    ['now() instance of date and time', true],
    ['now() instance of date', false],
    ['now() instance of date time', true],
    ['@"P1D" instance of days and time duration', true],
    ['@"P1D" instance of years and months duration', false],
    ['(function() 1) instance of function', true],
    ['(function(a) 1) instance of function<number> -> number', true],
    ['[[1], [2]] instance of list<list<number>>', true],
    ['[1, "a"] instance of list<number>', false],
    ['{a: 1, b: 2} instance of context<a: number>', true],
    ['{b: 2} instance of context<a: number>', false],
    ['[1..2] instance of range<number>', true],
  ]);
});
