import fc from 'fast-check';
import { Temporal } from 'temporal-polyfill';
import { describe, expect, test } from 'vitest';
import { ByteWriter, EVENT_CODEC } from '../../src/engine/index.js';
import {
  copyValue,
  Decimal,
  decode,
  encode,
  formatKey,
  LIMITS,
  parseJson,
  parseKey,
  stringifyJson,
  toVariables,
} from '../../src/protocol/index.js';

const seed = 20_120_101;
const name = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom('__proto__', '$', 'constructor', 'toJSON', '', '\ud800'),
);
const objectOf = (value) =>
  fc.array(fc.tuple(name, value), { maxLength: 4 }).map((entries) => Object.fromEntries(entries));
const treeOf = (...leaves) =>
  objectOf(
    fc.letrec((tie) => ({
      value: fc.oneof(
        { depthSize: 'small' },
        ...leaves,
        fc.array(tie('value'), { maxLength: 4 }),
        objectOf(tie('value')),
      ),
    })).value,
  );
const jsonLeaves = [
  fc.constantFrom(null, true, false, '{"$":["number","1"]}', '\0', '12345678901234567890'),
  name,
  fc.double({ noNaN: true, min: -1e15, max: 1e15 }),
  fc.bigInt({ min: -(10n ** 60n), max: 10n ** 60n }),
  fc
    .tuple(fc.bigInt(), fc.integer({ min: -400, max: 40 }))
    .map(([digits, power]) => new Decimal(`${digits}e${power}`)),
];
const moment = fc.date({ noInvalidDate: true, min: new Date(0), max: new Date(4e12) });
const zoned = moment.map((date) =>
  Temporal.Instant.fromEpochMilliseconds(+date).toZonedDateTimeISO('Europe/Berlin'),
);
const otherLeaves = [
  moment,
  fc.uint8Array(),
  zoned.chain((at) =>
    fc.constantFrom(at, at.toInstant(), at.toPlainDate(), at.toPlainTime(), at.toPlainDateTime()),
  ),
  fc.nat().map((hours) => Temporal.Duration.from({ months: 2, hours })),
];

/** Says more than deep equality does: classes, and own properties of any name. */
function describeValue(value) {
  if (typeof value !== 'object' || value === null) return [typeof value, String(value)];
  if (Array.isArray(value)) return ['list', value.map(describeValue)];
  if (Object.getPrototypeOf(value) !== Object.prototype) {
    return [Object.prototype.toString.call(value), value instanceof Date ? +value : String(value)];
  }
  return Object.entries(value).map(([key, item]) => [key, describeValue(item)]);
}

describe('values', () => {
  test('survive the wire, the journal and a copy', () => {
    fc.assert(
      fc.property(treeOf(...jsonLeaves, ...otherLeaves), (input) => {
        const values = toVariables(input);
        const writer = new ByteWriter(1);
        EVENT_CODEC.write(writer, { type: 'VariablesSet', scope: 0, values });
        for (const back of [
          decode(encode(values)),
          EVENT_CODEC.read(writer.view())[0].values,
          copyValue(values),
        ]) {
          expect(describeValue(back)).toEqual(describeValue(values));
        }
        expect(Object.keys(values)).toEqual(Object.keys(input));
      }),
      { seed, numRuns: 500 },
    );
  });

  test('keep every digit and name through plain JSON', () => {
    fc.assert(
      fc.property(treeOf(...jsonLeaves), (input) => {
        const values = toVariables(input);
        expect(describeValue(toVariables(parseJson(stringifyJson(values))))).toEqual(describeValue(values));
      }),
      { seed, numRuns: 500 },
    );
  });

  test('numbers take the plainest type that loses no digit', () => {
    const text =
      '[0.1,9007199254740991,9007199254740993,0.10000000000000000001,1e-400,1.5000000000000000000]';
    expect(parseJson(text)).toEqual([
      0.1,
      9007199254740991,
      9007199254740993n,
      new Decimal('0.10000000000000000001'),
      new Decimal('1e-400'),
      1.5,
    ]);
    expect(toVariables({ a: 5n, b: new Decimal('2.50'), c: -0 })).toEqual({ a: 5, b: 2.5, c: 0 });
  });

  test('follow JSON for undefined and for class instances', () => {
    class Point {
      x = 1;
    }
    expect(
      toVariables({ a: undefined, b: [undefined], c: new Point(), d: new URL('http://a/') }),
    ).toStrictEqual({
      b: [null],
      c: { x: 1 },
      d: 'http://a/',
    });
  });

  const circular = {};
  circular.self = circular;
  test.each([
    [{ a: { b: [1, NaN] } }, 'Variable a.b.1 cannot be stored: it is NaN'],
    [{ a: () => 1 }, 'it is a function'],
    [{ a: new Map() }, 'it is of type Map'],
    [{ a: new Date(NaN) }, 'invalid date'],
    [circular, `nested more than ${LIMITS.valueDepthMax} deep`],
    [{ a: 10n ** BigInt(LIMITS.numberDigitsMax) }, 'digits'],
    [[1], 'must be an object'],
  ])('refuses %o', (input, message) => {
    expect(() => toVariables(input)).toThrow(message);
  });

  test.each(['{"a":', '[1e9999999]', '[1e-99999999999999999999]'])('refuses the JSON %s', (text) => {
    expect(() => parseJson(text)).toThrow('Not valid JSON');
  });
});

test('the largest key fits a signed 64-bit integer and leads back to its block', () => {
  const key = formatKey(Number.MAX_SAFE_INTEGER, 999);
  expect(BigInt(key)).toBeLessThan(2n ** 63n);
  expect(parseKey(key)).toEqual({ block: Number.MAX_SAFE_INTEGER, offset: 999 });
  for (const text of ['', '12', '-1234', '01234', '1e10', '9'.repeat(19), '1234 '])
    expect(parseKey(text)).toBeUndefined();
});
