import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Decimal } from '../../src/protocol/index.js';
import { matched, single, table } from './support.js';

const STEPS = [
  ['> 0', '20'],
  ['> 10', '30'],
  ['> 20', '10'],
  ['> 30', '10'],
];

describe('hit policies', () => {
  it.each([
    ['', 5, 20, [1], null],
    ['UNIQUE', 5, 20, [1], null],
    ['FIRST', 35, 20, [1], null],
    ['ANY', 5, 20, [1], null],
    ['PRIORITY', 35, 10, [3, 4, 2, 1], null],
    ['RULE ORDER', 25, [20, 30, 10], [1, 2, 3], null],
    ['OUTPUT ORDER', 25, [10, 30, 20], [3, 2, 1], null],
    ['COLLECT', 5, [20], [1], null],
    ['COLLECT:SUM', 35, 70, [1, 2, 3, 4], null],
    ['COLLECT:MIN', 25, 10, [1, 2, 3], null],
    ['COLLECT:MAX', 25, 30, [1, 2, 3], null],
    ['COLLECT:COUNT', 35, 4, [1, 2, 3, 4], 0],
  ])('%s', async (policy, n, output, rules, empty) => {
    const evaluate = await single(table(policy, ['n'], [{ name: 'o', values: '10, 30, 20' }], STEPS));
    expect(evaluate({ n }).output).toEqual(output);
    expect(matched(evaluate({ n }))).toEqual(rules);
    expect(evaluate({ n: 0 }).output).toBe(empty);
    expect(evaluate({ n: 0 }).failure).toBeUndefined();
  });

  it('names and records the rules that break UNIQUE', async () => {
    const result = (await single(table('UNIQUE', ['n'], ['o'], STEPS)))({ n: 15 });
    expect(result.failure).toEqual({
      decisionId: 'd',
      message:
        "Decision 'd' cannot be evaluated: the hit policy UNIQUE allows one match, but 2 rules match: rule 1 ('r1'), rule 2 ('r2')",
    });
    expect([result.output, matched(result)]).toEqual([null, [1, 2]]);
  });

  it('lets ANY overlap only where all outputs are equal', async () => {
    const rules = [
      ['> 0', '1', ''],
      ['> 1', '1.0', 'null'],
      ['> 2', '1', '"x"'],
    ];
    const evaluate = await single(table('ANY', ['n'], ['a', 'b'], rules));
    expect(evaluate({ n: 2 }).output).toEqual({ a: 1, b: null });
    expect(evaluate({ n: 3 }).failure?.message).toContain("rule 1 ('r1') and rule 3 ('r3') match and differ");
  });

  it('ranks by the outputs from left to right, whatever their values are made of', async () => {
    const outputs = [
      'free',
      { name: 'a', values: '"x, y", "z\\""' },
      { name: 'b', values: ']5..9[, [0..2], max([3, 4])' },
    ];
    const rules = [
      ['1', '"z\\""', '6'],
      ['2', '"x, y"', '4'],
      ['3', '"x, y"', '1'],
      ['4', '"x, y"', 'n'],
      ['5', '', '6'],
    ];
    const evaluate = await single(table('OUTPUT ORDER', [], outputs, rules));
    expect(matched(evaluate({ n: 7 }))).toEqual([4, 3, 2, 1, 5]);
    expect(evaluate({ n: 9 }).failure?.message).toContain(
      "output 'b' of rule 4 ('r4') is not among its output values",
    );
  });

  it('aggregates decimals, long integers and dates exactly', async () => {
    const of = async (name: string, ...cells: string[]) =>
      (
        await single(
          table(
            `COLLECT:${name}`,
            [],
            ['o'],
            cells.map((cell) => [cell]),
          ),
        )
      )();
    expect((await of('SUM', '0.1', '0.2')).output).toBe(0.3);
    expect((await of('SUM', '9007199254740992', '1')).output).toBe(9007199254740993n);
    expect((await of('SUM', '1', '0.00000000000000000001')).output).toEqual(
      new Decimal('1.00000000000000000001'),
    );
    expect((await of('MAX', '9007199254740992', '9007199254740993')).output).toBe(9007199254740993n);
    expect((await of('MIN', '@"2031-05-06"', '@"2030-01-01"')).output).toBe('2030-01-01');
    expect((await of('SUM', '1', '"2"')).failure?.message).toContain("rule 2 ('r2') gives a string");
    expect((await of('MIN', '1', '')).failure?.message).toContain("rule 2 ('r2') gives null");
  });
});

describe('tables', () => {
  it('records inputs and matched rules', async () => {
    const rules = [
      ['"b"', '-', '0', '0'],
      ['"a"', '', 'n * 2', 'today()'],
    ];
    const evaluate = await single(table('UNIQUE', ['kind', 'n + 1'], ['twice', 'on'], rules));
    const output = { twice: 4, on: '2031-05-06' };
    expect(evaluate({ kind: 'a', n: 2 })).toEqual({
      output,
      decisions: [
        {
          decisionId: 'd',
          decisionName: 'The d',
          decisionType: 'DECISION_TABLE',
          output,
          inputs: [
            { inputId: 'in1', inputName: 'kind', value: 'a' },
            { inputId: 'in2', inputName: 'n + 1', value: 3 },
          ],
          matchedRules: [
            {
              ruleId: 'r2',
              ruleIndex: 2,
              outputs: [
                { outputId: 'out1', outputName: 'twice', value: 4 },
                { outputId: 'out2', outputName: 'on', value: '2031-05-06' },
              ],
            },
          ],
        },
      ],
    });
  });

  it('matches a missing input only with null, - and an empty cell', async () => {
    const rules = ['-', '', 'null', '> 1', '"a"'].map((cell) => [cell, '1']);
    expect(matched((await single(table('COLLECT', ['n'], ['o'], rules)))())).toEqual([1, 2, 3]);
  });

  it('gives the input as ? and under its variable name', async () => {
    const rules = [
      ['starts with(?, "A")', '1'],
      ['string length(code) = 2', 'code'],
    ];
    const evaluate = await single(
      table('COLLECT', [{ name: 'upper case(s)', variable: 'code' }], ['o'], rules),
    );
    expect(evaluate({ s: 'ab' }).output).toEqual([1, 'AB']);
  });

  it('uses defaults only if no rule matches', async () => {
    const evaluate = await single(
      table('FIRST', ['n'], [{ name: 'a', fallback: '-n' }, 'b'], [['1', '', '2']]),
    );
    expect(evaluate({ n: 1 }).output).toEqual({ a: null, b: 2 });
    expect(evaluate({ n: 5 }).output).toEqual({ a: -5, b: null });
  });

  it('keeps an output named __proto__ as an entry', async () => {
    const evaluate = await single(table('', [], ['__proto__', 'b'], [['{x: 1}', '2']]));
    expect(Object.keys(evaluate().output as object)).toEqual(['__proto__', 'b']);
  });

  it('names the cell that fails', async () => {
    const evaluate = await single(table('', ['n'], ['o'], [['-', 'assert(n, n > 0, "too low")']]));
    expect(evaluate({ n: 0 }).failure?.message).toMatch(
      /output 'o' of rule 1 \('r1'\) \('assert.*failed: .*too low/,
    );
  });

  it('checks types, and reads dates from text', async () => {
    const rules = [
      ['< @"2031-01-01"', 'n'],
      ['date(?) = @"2031-01-01"', '7'],
    ];
    const evaluate = await single(
      table('', [{ name: 'due', type: 'date' }], [{ name: 'o', type: 'number' }], rules),
    );
    expect(evaluate({ due: '2030-02-03', n: 1 }).output).toBe(1);
    expect(evaluate({ due: '2031-01-01' }).output).toBe(7);
    expect(evaluate({}).failure).toBeUndefined();
    expect(evaluate({ due: 'soon' }).failure?.message).toContain(
      "input 'due' must be a date, but is a string",
    );
    expect(evaluate({ due: '2030-02-03', n: '1' }).failure?.message).toContain(
      "rule 1 ('r1') must be a number",
    );
  });

  it('takes a list where the type is that of its items', async () => {
    const evaluate = await single(
      table('', [{ name: 'tags', type: 'string' }], ['o'], [['list contains(?, "a")', '1']]),
    );
    expect(evaluate({ tags: ['a', 'b'] }).output).toBe(1);
  });

  it('finds the same rules with the index as without', async () => {
    const cells = [
      '"a"',
      '"b"',
      '"a", "b"',
      '"a","a"',
      '""',
      '"1"',
      '1',
      '-0',
      '1, 2',
      '2.0',
      '> 1',
      '-',
      '"\\u0061"',
      'not("a")',
      '9007199254740993',
    ];
    const inputs = [
      'a',
      'b',
      '',
      '1',
      0,
      -0,
      1,
      2,
      2.5,
      1n,
      new Decimal(2),
      9007199254740993n,
      null,
      true,
      ['a'],
    ];
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.constantFrom(...cells), { minLength: 8, maxLength: 30 }),
        async (column) => {
          const build = (suffix: string) =>
            single(
              table(
                'COLLECT',
                ['x'],
                ['o'],
                column.map((cell) => [cell === '-' ? cell : cell + suffix, '1']),
              ),
            );
          // A comment keeps a cell out of the index.
          const [indexed, plain] = [await build(''), await build(' /* */')];
          for (const x of inputs) expect(matched(indexed({ x }))).toEqual(matched(plain({ x })));
        },
      ),
      { numRuns: 40 },
    );
  });
});
