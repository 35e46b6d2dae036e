import { describe, expect, it } from 'vitest';
import { compileExpression, FeelError } from '../../src/feel/index.js';
import { evaluate, table } from './evaluate.js';

describe('literals and comments', () => {
  table([
    ['null', null],
    ['.25', 0.25],
    ['- 7', -7],
    ['-0', 0],
    ['12e3', 12_000],
    ['007', 7],
    [String.raw`"tab\t quote\" slash\\ \u00e9 \U01F30A \U1F30A"`, 'tab\t quote" slash\\ é 🌊 🌊'],
    [String.raw`"\d+\b"`, String.raw`\d+\b`],
    [String.raw`"ends in \\" + "!"`, 'ends in \\!'],
    ['"two\nlines"', 'two\nlines'],
    ['"// not /* a comment"', '// not /* a comment'],
    ['1 /* one\n " */ + // plus\r\n 2', 3],
    ['[ /* nothing */ ]', []],
    ['[[[], []], [[]]]', [[[], []], [[]]]],
    ['{}', {}],
  ]);
});

describe('names', () => {
  table(
    [
      ['`unit price` * 2', 8],
      ['mail.`reply-to`', 'ops'],
      ['mail.in + mail.if + mail.true', 6],
      ['a-b', 7],
      ['größe + $cost', 3],
      ['date and time', false],
      ['instance + some + count + not', 10],
      ['count([count])', 1],
      ['{`odd key`: 1, next: `odd key` + 1}.next', 2],
      ['{net total: 5, gross: net total * 2}.gross', 10],
      ['{x-api-key 2: 1, if: 2, "a.b": 3}', { 'x-api-key 2': 1, if: 2, 'a.b': 3 }],
      ['for `each one` in [1] return `each one`', [1]],
      ['(function(`first part`) `first part`)(`first part`: 4)', 4],
      ['get   or\nelse(null, 1)', 1],
      ['and([true]) and or([false, true])', true],
    ],
    {
      'unit price': 4,
      mail: { 'reply-to': 'ops', in: 1, if: 2, true: 3 },
      a: 9,
      b: 2,
      'a-b': 0,
      größe: 1,
      $cost: 2,
      date: true,
      time: false,
      instance: 1,
      some: 2,
      count: 3,
      not: 4,
    },
  );

  it.each([
    ['a.b + c[1] * d', ['a', 'c', 'd']],
    ['for x in xs return x + y + count(partial)', ['xs', 'y']],
    ['{a: b, b: a, f: function(n) f(n) + m}', ['b', 'm']],
    ['lines[item.size > limit]', ['lines', 'limit']],
    ['x in (? > low) and discount(sum(y))', ['x', 'low', 'y', 'discount']],
  ])('lists the variables of %s', (source, names) => {
    expect(compileExpression(source).names).toEqual(names);
  });
});

describe('precedence', () => {
  table([
    ['2 + 3 * 4 ** 2', 50],
    ['10 - 4 - 3', 3],
    ['-3 ** 2', 9],
    ['2 ** -1', 0.5],
    ['2 ^ 3', 8],
    ['true or false and false', true],
    ['1 + 1 = 2 and 3 > 2', true],
    ['3 in [1..5] and false', false],
    ['9 in [1..5] or true', true],
    ['9 in [1, 2] = false', true],
    ['true in (1 = 2)', false],
    ['true and 3 in > 1 and 4 in ]1..5[ and (true)', true],
    ['false and 3 in [1..5] or true', true],
    ['2 between 1 and 3 and 5 between 6 and 7', false],
    ['2 between 1 and 3 and true and true', true],
    ['9 between 1 and 3 or 5 between 4 and 7', true],
    ['if false then 1 else 2 + 3', 5],
    ['1 instance of number and "a" instance of string', true],
  ]);
});

describe('bad syntax', () => {
  it.each([
    ['', 0, 'Unexpected end'],
    ['1 +', 3, 'Unexpected end'],
    ['(1', 2, 'Unexpected end'],
    ['a && b', 2, "Unexpected '&' at line 1, column 3"],
    ['[1,\n  2 3]', 8, "Unexpected '3' at line 2, column 5"],
    ['if a then b', 11, 'Unexpected end'],
    ['x + "open', 4, 'Unclosed string'],
    ['1 /* open', 2, 'Unclosed comment'],
    ['ok AND paid', 0, "backticks around the name 'ok AND paid'"],
    ['a.ok AND paid', 2, 'backticks'],
    ['x instance of 5', 14, 'Expected a type'],
    ['1e99999', 0, 'out of range'],
    ['a == b', 3, "Unexpected '='"],
    ['a[]', 1, "Unexpected '['"],
    ['a <> b', 3, "Unexpected '>' after '<'"],
    ['function(a) external {}', 21, "Unexpected '{'"],
  ])('refuses %j', (source, position, message) => {
    expect(() => compileExpression(source)).toThrow(FeelError);
    expect(() => compileExpression(source)).toThrow(
      expect.objectContaining({ position, message: expect.stringContaining(message) }),
    );
  });

  it('accepts an unknown function, which gives null', () => {
    expect(evaluate('send it(1)')).toBeNull();
  });
});
