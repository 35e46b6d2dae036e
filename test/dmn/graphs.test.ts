import { describe, expect, it } from 'vitest';
import {
  decision,
  feel,
  graph,
  invoke,
  knowledge,
  knows,
  literal,
  matched,
  requires,
  single,
  table,
} from './support.js';

const entry = (name: string, box: string): string =>
  `<contextEntry>${name && `<variable name="${name}"/>`}${box}</contextEntry>`;
const parts = (boxes: Record<string, string>): string =>
  Object.entries(boxes)
    .map(([tag, source]) => `<${tag}>${literal(source)}</${tag}>`)
    .join('');
const loop = (tag: string, boxes: Record<string, string>): string =>
  `<${tag} iteratorVariable="x">${parts(boxes)}</${tag}>`;

describe('requirements', () => {
  it('evaluates a shared decision once, and first', async () => {
    const evaluate = await graph(
      decision('left', requires('base'), literal('base')),
      decision('right', requires('base'), literal('dice')),
      decision('base', '<variable name="dice"/>', literal('random number()')),
      decision('unused', literal('1')),
      decision('top', requires('left'), requires('right'), literal('[left = right, left != null, base]')),
    );
    const { output, decisions } = evaluate({ left: 'hidden' });
    expect(output).toEqual([true, true, null]);
    expect(decisions.map(({ decisionId }) => decisionId)).toEqual(['base', 'left', 'right', 'top']);
  });

  it('passes dates on as dates, and a null result hides a variable', async () => {
    const evaluate = await graph(
      decision('due', literal('@"2031-01-31"')),
      decision('none', literal('null')),
      decision('top', requires('due'), requires('none'), literal('[due + @"P1M", none]')),
    );
    expect(evaluate({ none: 1 }).output).toEqual(['2031-02-28', null]);
  });

  it('stops at the required decision that fails', async () => {
    const result = (
      await graph(
        decision('good', literal('1')),
        decision('bad', '<variable name="bad" typeRef="string"/>', literal('1')),
        decision('top', requires('good'), requires('bad'), literal('1')),
      )
    )();
    expect(result.decisions.map(({ decisionId, output }) => [decisionId, output])).toEqual([
      ['good', 1],
      ['bad', null],
    ]);
    expect(result.failure).toEqual({
      decisionId: 'bad',
      message:
        "Decision 'bad', which 'top' requires, cannot be evaluated: the result must be a string, but is a number",
    });
  });

  it('checks input data against item definitions', async () => {
    const evaluate = await graph(
      `<itemDefinition name="Order"><itemComponent name="due"><typeRef>date</typeRef></itemComponent>
       <itemComponent name="size"><typeRef>Size</typeRef></itemComponent>
       <itemComponent name="parts" isCollection="true"><typeRef>Order</typeRef>${feel('typeConstraint', 'count(?) < 2')}</itemComponent></itemDefinition>`,
      `<itemDefinition name="Size"><typeRef>number</typeRef>${feel('allowedValues', '[1..9]')}</itemDefinition>`,
      '<inputData id="i" name="order"><variable name="order" typeRef="Order"/></inputData><inputData id="shape"/>',
      decision(
        'd',
        requires('i', 'requiredInput'),
        requires('shape', 'requiredInput'),
        literal('order.due.year'),
      ),
    );
    expect(evaluate({ order: { due: '2031-05-06', size: 2 } }).output).toBe(2031);
    expect(evaluate({ order: { parts: [{ size: 10 }] } }).failure?.message).toContain(
      "'size' of an item of 'parts' of the input data 'order' is outside the allowedValues of the type 'Size'",
    );
    expect(evaluate({ order: { parts: [{}, {}] } }).failure?.message).toContain('typeConstraint');
    expect(evaluate({ order: 1 }).failure?.message).toContain('must be a context, but is a number');
  });
});

describe('knowledge models', () => {
  const fee = knowledge(
    'fee',
    'Late fee',
    ['days', 'rate'],
    table(
      'FIRST',
      ['days'],
      ['o'],
      [
        ['< 3', '0'],
        ['-', 'days * rate'],
      ],
    ),
  );

  it('are invoked by a box, and their rules are recorded', async () => {
    const result = (
      await graph(fee, decision('d', knows('fee'), invoke('Late fee', { rate: '0.1', days: 'n' })))
    )({ n: 3 });
    expect([result.output, result.decisions[0]?.decisionType, matched(result)]).toEqual([
      0.3,
      'INVOCATION',
      [2],
    ]);
  });

  it('are called from FEEL and from one another', async () => {
    const twice = knowledge('k', 'twice', ['n'], literal('2 * `Late fee`(rate: 1, days: n)'), knows('fee'));
    expect((await graph(fee, twice, decision('d', knows('k'), literal('twice(5)'))))().output).toBe(10);
  });

  it('record a bounded number of rules in a loop', async () => {
    const result = (
      await graph(fee, decision('d', knows('fee'), literal('count(for i in 1..5000 return fee(i, 1))')))
    )();
    expect([result.output, matched(result).length]).toEqual([5000, 500]);
  });

  it('recurse up to a limit', async () => {
    const model = knowledge('k', 'f', ['n'], literal('if n < 2 then 1 else n * f(n - 1)'));
    const evaluate = await graph(model, decision('d', knows('k'), literal('f(n)')));
    expect(evaluate({ n: 200 }).failure?.message).toContain(
      "in the knowledge model 'f', calls are nested more than 100 deep",
    );
    expect(evaluate({ n: 20 }).output).toBe(2432902008176640000n);
  });

  it('cannot run without end', async () => {
    const model = knowledge('k', 'f', ['n'], literal('if n = 0 then 1 else f(n - 1) + f(n - 1)'));
    const evaluate = await graph(model, decision('d', knows('k'), literal('f(60)')));
    expect(evaluate().failure?.message).toContain('more than 2000000 steps');
  });

  it('fail when they are not required', async () => {
    const evaluate = await graph(fee, decision('d', invoke('fee', {})));
    expect(evaluate().failure?.message).toContain("the invoked function 'fee' is null, not a function");
  });
});

describe('boxes', () => {
  const row = (...cells: string[]): string => `<row>${cells.map(literal).join('')}</row>`;
  const increment = `<functionDefinition><formalParameter name="x"/>${literal('x + a')}</functionDefinition>`;

  it.each([
    [`<context>${entry('a', literal('1'))}${entry('b', literal('a + 1'))}</context>`, { a: 1, b: 2 }],
    [
      `<context>${entry('a', literal('1'))}${entry('f', increment)}${entry('', literal('f(2)'))}</context>`,
      3,
    ],
    [
      `<context>${entry('f', literal('function(x) x * 2'))}${entry('', invoke('f', { x: '4' }))}</context>`,
      8,
    ],
    [`<list>${literal('1')}<list>${literal('')}</list></list>`, [1, [null]]],
    [
      `<relation><column name="a"/><column name="b"/>${row('1', '2')}${row('3', '4')}</relation>`,
      [
        { a: 1, b: 2 },
        { a: 3, b: 4 },
      ],
    ],
    [`<conditional>${parts({ if: '1 < 2', then: '"y"', else: '"n"' })}</conditional>`, 'y'],
    [`<conditional>${parts({ if: 'null', then: '"y"', else: '"n"' })}</conditional>`, 'n'],
    [
      `<filter>${parts({ in: '[{n: 1}, {n: 2}, {n: 3}]', match: 'n > 1 and item.n < 3' })}</filter>`,
      [{ n: 2 }],
    ],
    [loop('for', { in: '[5, 6]', return: 'x + count(partial)' }), [5, 7]],
    [loop('for', { in: 'missing', return: 'x' }), null],
    [loop('some', { in: '[1, 2]', satisfies: 'x > 1' }), true],
    [loop('every', { in: '[1, 2]', satisfies: 'x > 1' }), false],
    [loop('every', { in: '[]', satisfies: 'x > 1' }), true],
  ])('evaluates box %#', async (box, output) => {
    const result = (await single(box))();
    expect([result.failure, result.output]).toEqual([undefined, output]);
  });

  it('fails for a loop over what is no list', async () => {
    const evaluate = await single(loop('for', { in: '5', return: 'x' }));
    expect(evaluate().failure?.message).toContain('the <in> of <for> must be a list, but is a number');
  });

  it('fails for a result too deep to store', async () => {
    const evaluate = await single(literal(`${'['.repeat(70)}1${']'.repeat(70)}`));
    expect(evaluate().failure?.message).toContain('nested more than 64 deep');
  });
});
