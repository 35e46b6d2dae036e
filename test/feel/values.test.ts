import { Temporal } from 'temporal-polyfill';
import { describe, expect, it } from 'vitest';
import {
  compare,
  compileExpression,
  equals,
  type FeelValue,
  toValue,
  typeNameOf,
} from '../../src/feel/index.js';
import { Decimal, stringifyJson } from '../../src/protocol/index.js';
import { contextOf, evaluate, table } from './evaluate.js';

const feel = (source: string): FeelValue => compileExpression(source).evaluate(contextOf());

describe("a variable's own types", () => {
  table(
    [
      ['sent + @"PT1H"', '2031-05-06T11:00:00Z'],
      ['sent = instant and sent = zoned', true],
      ['zoned.hour', 19],
      ['zoned.timezone', 'Asia/Tokyo'],
      ['day + wait', '2031-05-08'],
      ['day + term', '2032-05-06'],
      ['date and time(day, clock) = local', true],
      ['day + mixed', null],
      ['mixed = mixed', true],
      ['string(mixed)', 'P1M1D'],
      ['bytes = copy', true],
      ['to base64(bytes)', 'AQI='],
      ['bytes.length', null],
      ['fine.e', null],
      ['sent.getTime', null],
      ['[sent, day, bytes]', ['2031-05-06T10:00:00.000Z', '2031-05-06', new Uint8Array([1, 2])]],
    ],
    {
      sent: new Date('2031-05-06T10:00:00Z'),
      instant: Temporal.Instant.from('2031-05-06T10:00:00Z'),
      zoned: Temporal.ZonedDateTime.from('2031-05-06T19:00[Asia/Tokyo]'),
      day: Temporal.PlainDate.from('2031-05-06'),
      clock: Temporal.PlainTime.from('08:15:00.000000001'),
      local: Temporal.PlainDateTime.from('2031-05-06T08:15:00.000000001'),
      wait: Temporal.Duration.from('PT48H'),
      term: Temporal.Duration.from('P1Y'),
      mixed: Temporal.Duration.from('P1M1D'),
      bytes: new Uint8Array([1, 2]),
      copy: new Uint8Array([1, 2]),
      fine: new Decimal('0.10000000000000000000001'),
    },
  );
});

describe('property names', () => {
  const odd = JSON.parse('{"__proto__": {"x": 1}, "constructor": 2, "type": "date"}') as FeelValue;

  table(
    [
      [
        '[{}.constructor, {}.__proto__, get value({}, "toString"), [{}][toString != null], constructor(1)]',
        [null, null, null, [], null],
      ],
      ['[odd.__proto__.x, odd.constructor, odd.x, odd instance of context]', [1, 2, null, true]],
      ['{__proto__: 5, next: __proto__ + 1}.next', 6],
    ],
    { odd },
  );

  it.each([
    '{__proto__: today()}',
    'context put({}, "__proto__", today())',
    'context merge({__proto__: today()}, {})',
    'context([{key: "__proto__", value: today()}])',
  ])('keeps __proto__ as an own entry in %s', (source) => {
    expect(stringifyJson(evaluate(source))).toBe('{"__proto__":"2031-05-06"}');
  });

  it('changes no input', () => {
    const list = Object.freeze([3, 1, 2]) as number[];
    const box = Object.freeze({ inner: Object.freeze({ at: new Date(0) }) });
    const source = `[reverse(list), sort(list, function(a, b) a < b), median(list), append(list, 1), remove(list, 1),
      insert before(list, 1, 0), list replace(list, 1, 0), context put(box, ["inner", "n"], 1), context merge(box, {n: 1}), box]`;
    expect(evaluate(source, { list, box })).not.toContain(null);
  });
});

describe('toValue', () => {
  it('copies only what it has to convert', () => {
    const plain = { list: [1, 2n ** 70n, { text: 'a' }] };
    expect(toValue(plain)).toBe(plain);
    const stored = toValue([plain, feel('today()')]) as unknown[];
    expect(stored[0]).toBe(plain);
    expect(stored[1]).toBe('2031-05-06');
  });

  it('stores functions and ranges as null', () => {
    expect(evaluate('{f: function() 1, r: [[1..2]]}')).toEqual({ f: null, r: [null] });
  });

  it.each([
    ['2031-05-06', Temporal.PlainDate],
    ['08:15:00.5', Temporal.PlainTime],
    ['2031-05-06T08:15:00', Temporal.PlainDateTime],
    ['2031-05-06T08:15:00Z', Temporal.Instant],
    ['2031-05-06T08:15:00-03:00', Temporal.ZonedDateTime],
    ['2031-05-06T08:15:00@Asia/Tokyo', Temporal.ZonedDateTime],
    ['-P1DT2H', Temporal.Duration],
    ['P1Y2M', Temporal.Duration],
  ])('keeps %s as a Temporal object on request', (text, type) => {
    const value = feel(`@"${text}"`);
    const kept = toValue(value, { keepTemporal: true });
    expect(kept).toBeInstanceOf(type);
    expect(equals(kept, value)).toBe(true);
    expect(toValue(kept, { keepTemporal: true })).toBe(kept);
    expect(evaluate(`@"${String(toValue(kept))}" = value`, { value })).toBe(true);
  });

  it('stores a time with an offset as text, since Temporal has no such type', () => {
    expect(toValue(feel('@"08:15:00+02:00"'), { keepTemporal: true })).toBe('08:15:00+02:00');
  });
});

it('names every type', () => {
  const values = feel(
    '[null, true, 1 / 3, 2 ** 70, "", [], {}, [1..2], function() 1, today(), @"10:00", now(), @"P1D", @"P1M"]',
  );
  expect([...(values as FeelValue[]), new Uint8Array()].map(typeNameOf)).toEqual([
    'null',
    'boolean',
    'number',
    'number',
    'string',
    'list',
    'context',
    'range',
    'function',
    'date',
    'time',
    'date and time',
    'days and time duration',
    'years and months duration',
    'binary',
  ]);
});

it('compares values outside an expression', () => {
  expect([
    compare(1, 2n ** 70n),
    compare('b', 'a'),
    compare(0.5, new Decimal('0.5')),
    compare(1, 'a'),
  ]).toEqual([-1, 1, 0, null]);
  expect([equals([1], [1]), equals(null, 1), equals(1, 'a')]).toEqual([true, false, null]);
});
