import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileExpression } from '../../src/feel/index.js';
import { Decimal, narrowDecimal } from '../../src/protocol/index.js';
import { contextOf, table } from './evaluate.js';

describe('decimal arithmetic', () => {
  table(
    [
      ['0.1 + 0.2 = 0.3', true],
      ['1.1 * 1.1', 1.21],
      ['1 - 0.9', 0.1],
      ['0 * -1', 0],
      ['0.3 / 0.1', 3],
      ['1 / 0', null],
      ['2 / 3', new Decimal('0.6666666666666666666666666666666667')],
      ['9007199254740991 + 2', 9_007_199_254_740_993n],
      ['2 ** 64', 2n ** 64n],
      ['long - (long - 1)', 1],
      ['long > 9007199254740992', true],
      ['fine > 0.1', true],
      ['fine - 0.1', 1e-25],
      ['huge = 10 ** 21', true],
      ['9 ** 0.5', 3],
      ['(-8) ** 0.5', null],
      ['0 ** -1', null],
      ['0.1 ** 7000', 0],
      ['string(huge)', '1000000000000000000000'],
      ['string(1 / 10000000)', '0.0000001'],
    ],
    { long: 9_007_199_254_740_993n, fine: new Decimal('0.1000000000000000000000001'), huge: 1e21 },
  );

  const scaled = fc
    .tuple(fc.oneof(fc.integer({ min: -999, max: 999 }), fc.integer(), fc.maxSafeInteger()), fc.nat(9))
    .map(([digits, places]) => Number(`${digits}e-${places}`));
  const operand = fc.oneof(
    scaled,
    scaled,
    fc.double({ min: -1e20, max: 1e20, noNaN: true }).map((n) => n + 0),
  );

  it.each([
    ['+', 'plus'],
    ['-', 'minus'],
    ['*', 'times'],
    ['/', 'dividedBy'],
  ] as const)('gives for %s on doubles what decimals give', (operator, method) => {
    const expression = compileExpression(`a ${operator} b`);
    fc.assert(
      fc.property(operand, operand, (a, b) => {
        const expected = operator === '/' && b === 0 ? null : narrowDecimal(new Decimal(a)[method](b));
        expect(expression.evaluate(contextOf({ a, b }))).toEqual(expected);
      }),
      { seed: 41, numRuns: 1500 },
    );
  });
});

describe('numeric functions', () => {
  table([
    ['[decimal(2.5, 0), decimal(3.5, 0), decimal(2 / 3, 3), decimal(1250, -2)]', [2, 4, 0.667, 1200]],
    ['decimal(2.5, 0, "HALF_UP")', 3],
    ['decimal(1, 0, "sideways")', null],
    ['decimal(1, 99999)', null],
    ['[floor(-0.5), ceiling(-0.5), floor(2.78, 1), ceiling(n: 2.71, scale: 1)]', [-1, 0, 2.7, 2.8]],
    [
      '[round up(-2.1), round down(-2.9, 0), round half up(1.005, 2), round half down(1.005, 2), round up(101, -2)]',
      [-3, -2, 1.01, 1, 200],
    ],
    ['[abs(-2.5), abs(number: -1), abs(n: -1), abs("1")]', [2.5, 1, 1, null]],
    [
      '[modulo(17, 5), modulo(-17, 5), modulo(17, -5), modulo(-10, 5), modulo(5.5, -0.2), modulo(1, 0)]',
      [2, 3, -3, 0, -0.1, null],
    ],
    ['[sqrt(2.25), sqrt(-1), log(1), log(0), exp(0), decimal(log(exp(3)), 20)]', [1.5, null, 0, null, 1, 3]],
    ['[odd(-3), even(-3), even(0), odd(1.5), even(2 ** 70)]', [true, false, true, false, true]],
    ['random number()', contextOf().random()],
  ]);
});
