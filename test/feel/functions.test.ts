import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { BUILT_INS } from '../../src/feel/functions/index.js';
import { FeelError } from '../../src/feel/index.js';
import { evaluate, table } from './evaluate.js';

describe('arguments', () => {
  table([
    ['substring(length: 2, string: "harbour", start position: 4)', 'bo'],
    ['substring("harbour")', null],
    ['substring(text: "harbour", start position: 1)', null],
    ['upper case("a", "b")', null],
    ['upper case(null)', null],
    ['sum(list: [1, 2])', 3],
    ['append(list: [1], items: 2)', [1, 2]],
    ['count("abc")', null],
  ]);

  it('documents every function', () => {
    const page = readFileSync(new URL('../../docs/feel.md', import.meta.url), 'utf8');
    expect([...BUILT_INS.keys()].filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
  });
});

describe('boolean functions', () => {
  table([
    ['[not(false), not(null), not(0)]', [true, null, null]],
    ['[is defined(0), is defined(null), is defined(a.b)]', [true, false, false]],
    ['[get or else(false, 1), get or else(a, 1)]', [false, 1]],
    ['assert(4, 4 > 0)', 4],
    ['[is(1, 1.0), is(1, "1")]', [true, false]],
    ['fromAi(7, "How many", "number", null, {required: false})', 7],
    ['fromAi(value: 7, type: "number")', 7],
  ]);

  it('fails an assertion that is not true', () => {
    expect(() => evaluate('assert(1, null)')).toThrow(FeelError);
    expect(() => evaluate('[assert(n, n > 0, "n must be positive")]', { n: 0 })).toThrow(
      'n must be positive',
    );
  });
});

describe('string functions', () => {
  table([
    [
      '[substring("harbour", -3), substring("harbour", 6, 9), substring("harbour", 9), substring("harbour", 0)]',
      ['our', 'ur', '', null],
    ],
    ['[string length("a🌊b"), substring("a🌊b", 2, 1)]', [3, '🌊']],
    ['[upper case("straße"), lower case("ÉTÉ")]', ['STRASSE', 'été']],
    [
      '[substring before("k=v=w", "="), substring after("k=v=w", "="), substring before("k", "="), substring after("k", "=")]',
      ['k', 'v=w', '', ''],
    ],
    ['[contains("tide", "id"), starts with("tide", "id"), ends with("tide", "de")]', [true, false, true]],
    ['[trim("\\t a b\\n"), is blank(" \\n"), is blank(" a")]', ['a b', true, false]],
    [
      '[string join(["a", null, "b"]), string join(["a", "b"], "-", "<", ">"), string join([1])]',
      ['ab', '<a-b>', null],
    ],
    ['[to base64("é!"), from base64("w6kh"), from base64("w6k*")]', ['w6kh', 'é!', null]],
  ]);

  it("makes version 4 UUIDs from the context's randomness", () => {
    const [first, second] = evaluate('[uuid(), uuid()]') as string[];
    expect(first).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
    expect(second).not.toBe(first);
    expect(evaluate('uuid()')).toBe(first);
  });
});

describe('patterns', () => {
  table([
    [
      String.raw`[matches("+4479", "^\+\d+$"), matches("low tide", "tide"), matches("TIDE", "tide"), matches("TIDE", "tide", "i")]`,
      [true, true, false, true],
    ],
    [
      String.raw`[matches("a\nb", "a.b"), matches("a\nb", "a.b", "s"), matches("a\nb", "^b$", "m")]`,
      [false, true, true],
    ],
    [String.raw`matches("a b#", "a [ ] b \# # the rest is a comment", "x")`, true],
    [
      String.raw`[matches("a", "("), matches("aa", "(a)\1"), matches("a", "(?=a)"), matches("a", "a", "z")]`,
      [null, null, null, null],
    ],
    [String.raw`replace("2031-05", "(\d+)-(\d+)", "$2/$1 \$ $10")`, '05/2031 $ 20310'],
    ['replace("ab", "(?<first>a)(x)?", "${first}$2$0")', 'aab'],
    ['replace("ab", "a", "$1")', null],
    ['replace("ab", "", "-")', '-a-b-'],
    [
      String.raw`[split("a, b,c,", ",\s*"), split(",a", ","), split("", ",")]`,
      [['a', 'b', 'c', ''], ['', 'a'], ['']],
    ],
    [String.raw`[extract("🌊7 and 42", "\d+"), extract("none", "\d")]`, [['7', '42'], []]],
  ]);
});

describe('list functions', () => {
  table([
    [
      '[count([null]), is empty([]), list contains([{a: 1}, null], {a: 1}), list contains([1], "1")]',
      [1, true, true, false],
    ],
    ['[min(4, 2), max(["a", "c"]), min([]), max(1, "a"), min([null])]', [2, 'c', null, null, null]],
    [
      '[sum(0.1, 0.2), sum(5), sum([]), sum([1, null]), product(2, 2.5), mean([1, 2])]',
      [0.3, 5, null, null, 5, 1.5],
    ],
    [
      '[median(9, 1, 5), median(10, 1, 2, 9), stddev(1, 3, 5), stddev(1), mode(7, 2, 7, 2, 1), mode([])]',
      [5, 5.5, 2, null, [2, 7], []],
    ],
    [
      '[all([]), all(true, null), all(null, false), any([]), any(null, true), any(false, 1)]',
      [true, null, false, false, true, null],
    ],
    [
      '[sublist([5, 6, 7], -2), sublist([5, 6, 7], 2, 1), sublist([5], 3), sublist([5], 0)]',
      [[6, 7], [6], [], null],
    ],
    [
      '[append([1], [2], 3), concatenate([1], [[2]], 3), reverse([1, 2]), flatten([[1, [2]], [], 3])]',
      [
        [1, [2], 3],
        [1, [2], 3],
        [2, 1],
        [1, 2, 3],
      ],
    ],
    [
      '[insert before([5, 6], -1, 0), insert before([], 1, 0), insert before([5], 3, 0)]',
      [[5, 0, 6], [0], null],
    ],
    [
      '[remove([5, 6], -1), remove([5, 6], 3), list replace([5, 6], 1, 0), list replace([5, 6], function(old, new) old > 5, 0)]',
      [[5], null, [0, 6], [5, 0]],
    ],
    ['index of([5, 6, 5.0], 5)', [1, 3]],
    ['union([3, 1], [1, 2])', [3, 1, 2]],
    ['duplicate values([2, 1, 1, 3, 2, 2])', [2, 1]],
    [
      'distinct values([1, "1", [1], {a: 1, b: 2}, {b: 2, a: 1}, @"P1D", @"PT24H", null, "null", null])',
      [1, '1', [1], { a: 1, b: 2 }, 'P1D', null, 'null'],
    ],
    [
      'sort(["bb", "a", "cc", "d"], function(x, y) string length(x) > string length(y))',
      ['bb', 'cc', 'a', 'd'],
    ],
    ['sort([1, "a"], function(x, y) x < y)', null],
    ['[partition([1, 2, 3], 2), partition([], 1), partition([1], 0)]', [[[1, 2], [3]], [], null]],
  ]);
});

describe('context functions', () => {
  table([
    [
      '[get value({a: {b: 1}}, ["a", "b"]), get value({a: 1}, "b"), get value({a: 1}, []), get value(m: {a: 1}, key: "a")]',
      [1, null, null, 1],
    ],
    ['get entries({a: 1})', [{ key: 'a', value: 1 }]],
    ['context(get entries({a: 1, b: null}))', { a: 1, b: null }],
    ['[context([{key: 1, value: 1}]), context([{key: "a"}]), context([1])]', [null, null, null]],
    [
      '[context put({a: 1}, "a", 2), put({}, "a", null), context put({}, [], 1)]',
      [{ a: 2 }, { a: null }, null],
    ],
    ['context put(context: {a: {b: 1}}, keys: ["a", "c", "d"], value: 2)', { a: { b: 1, c: { d: 2 } } }],
    [
      '[context merge([{a: 1}, {a: 2, b: 3}]), put all({a: 1}, {b: 2}), context merge({}, 1)]',
      [{ a: 2, b: 3 }, { a: 1, b: 2 }, null],
    ],
  ]);
});

describe('conversions', () => {
  table([
    [
      '[string(null), string(true), string(1.50), string([1, "a", null]), string({a: "x"}), string((1..2]), string(< 3)]',
      [null, 'true', '1.5', '[1, "a", null]', '{a:"x"}', '(1..2]', '< 3'],
    ],
    [
      '[number("-1.50"), number("1e3"), number("0x10"), number(""), number("1e99999"), number(1)]',
      [-1.5, 1000, null, null, null, null],
    ],
    [
      '[number("1.234,5", ".", ","), number("1 000", " "), number("1", ",", ","), number("1", "_")]',
      [1234.5, 1000, null, null],
    ],
    [
      'to json({n: 2 ** 64, at: @"2031-01-01T10:00:00@Asia/Tokyo", l: [null, "\\""]})',
      '{"n":18446744073709551616,"at":"2031-01-01T10:00:00+09:00[Asia/Tokyo]","l":[null,"\\""]}',
    ],
    ['from json("{\\"n\\": [18446744073709551617]}")', { n: [2n ** 64n + 1n] }],
    ['from json("{")', null],
  ]);
});

describe('range functions', () => {
  table([
    [
      '[before(2, 3), before(2, [2..4]), before(2, (2..4]), before([0..2), 2), after([3..4], [1..3])]',
      [true, false, true, true, false],
    ],
    ['[meets([0..2], [2..4]), meets([0..2), [2..4]), met by([2..4], [0..2])]', [true, false, true]],
    [
      '[overlaps([0..2], [2..4]), overlaps([0..2), [2..4]), overlaps before([0..3], [2..4]), overlaps after([0..3], [2..4])]',
      [true, false, true, false],
    ],
    [
      '[during(4, [2..4)), during((2..4), [2..4]), includes(> 2, 900), includes(< 2, [0..3])]',
      [false, true, true, false],
    ],
    [
      '[starts(2, [2..4]), started by([2..4], (2..3]), finishes([3..4], [2..4]), finished by([2..4), 4)]',
      [true, false, true, false],
    ],
    [
      '[coincides(2, 2), coincides([2..4], [2..4)), before(point: 1, range: [2..3]), before(1, "a"), meets(1, 1)]',
      [true, false, true, null, null],
    ],
  ]);
});
