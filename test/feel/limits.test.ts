import { describe, expect, it } from 'vitest';
import { compileExpression, compileUnaryTests, FeelError } from '../../src/feel/index.js';
import { FEEL_LIMITS } from '../../src/feel/limits.js';
import { LIMITS } from '../../src/protocol/index.js';
import { contextOf, evaluate } from './evaluate.js';

const nested = (depth: number): string => '['.repeat(depth) + ']'.repeat(depth);

describe('the source', () => {
  it('has a length limit', () => {
    expect(evaluate('1'.padEnd(FEEL_LIMITS.sourceLengthMax))).toBe(1);
    expect(() => compileExpression('1'.padEnd(FEEL_LIMITS.sourceLengthMax + 1))).toThrow(/longer than/);
  });

  it('has a limit on brackets inside brackets', () => {
    expect(evaluate(`count(${nested(FEEL_LIMITS.bracketDepthMax - 1)})`)).toBe(1);
    expect(() => compileExpression(nested(FEEL_LIMITS.bracketDepthMax + 1))).toThrow(/Brackets are nested/);
    expect(() => compileUnaryTests('('.repeat(100_000))).toThrow(/Brackets are nested/);
    expect(() => compileExpression(`x instance of ${'list<'.repeat(5000)}`)).toThrow(/Types are nested/);
  });

  it('has a limit on nesting without brackets', () => {
    const chain = (terms: number): string => Array<string>(terms).fill('1000000000').join(' + ');
    expect(evaluate(chain(FEEL_LIMITS.nestingDepthMax))).toBe(FEEL_LIMITS.nestingDepthMax * 1e9);
    expect(() => compileExpression(chain(FEEL_LIMITS.nestingDepthMax + 1))).toThrow(/nested more than/);
    expect(() => compileExpression(`${'-'.repeat(20_000)}a`)).toThrow(FeelError);
  });
});

describe('an evaluation', () => {
  const text = 'a'.repeat(100_000);
  const doubled = (first: string, next: string): string =>
    `(for i in 1..60 return if i = 1 then ${first} else ${next})[-1]`;
  const shared = doubled('[1]', '[partial[-1], partial[-1]]');

  it.each([
    'for i in 1..2000000000 return i',
    'some i in 1..2000000000, j in [] satisfies true',
    '{f: function(n) if n = 0 then 1 else f(n - 1) + f(n - 1)}.f(99)',
    doubled('"ab"', 'partial[-1] + partial[-1]'),
    doubled('[1]', 'concatenate(partial[-1], partial[-1])'),
    shared,
    `flatten(${shared})`,
    `to json(${shared})`,
    `${shared} = ${shared}`,
    'for i in 1..100000 return text',
    'for i in 1..100000 return 7e4000 / i',
    'replace(text, "a", text)',
    'extract(text, "a*[bc]|a")',
  ])('runs out of steps in %s', (source) => {
    expect(() => evaluate(source, { text })).toThrow(`more than ${FEEL_LIMITS.stepsMax} steps`);
  });

  it('has steps enough for large, ordinary work, and a fresh allowance each time', () => {
    const expression = compileExpression('for i in 1..100000 return {n: i, before: count(partial)}');
    for (let run = 0; run < 8; run++) expect(expression.evaluate(contextOf())).toHaveLength(100_000);
  });

  it('is not given more steps by an evaluation inside a lookup', () => {
    const inner = compileExpression('1');
    const context = { ...contextOf(), lookup: () => inner.evaluate(contextOf()) };
    expect(() => compileExpression('some i in 1..2000000000 satisfies x = 2').evaluate(context)).toThrow(
      /steps/,
    );
  });

  it('has a limit on recursion', () => {
    const source = '{f: function(n) if n = 1 then 1 else 1 + f(n - 1)}.f(depth)';
    expect(() => evaluate(source, { depth: FEEL_LIMITS.callDepthMax + 1 })).toThrow(/calls are nested/);
    expect(evaluate(source, { depth: FEEL_LIMITS.callDepthMax })).toBe(FEEL_LIMITS.callDepthMax);
  });

  it('reports an exhausted stack as its own error', () => {
    expect(() => evaluate('flatten((for i in 1..100000 return [partial[-1]])[-1])')).toThrow(FeelError);
  });

  it.each(['10 ** 1000000000', '9 ** 9 ** 9 ** 9 ** 9 ** 9', 'exp(1e30)'])(
    'refuses the huge number %s',
    (source) => {
      expect(() => evaluate(source)).toThrow(/out of range/);
    },
  );

  it('stores no result that is nested too deeply', () => {
    expect(evaluate(nested(LIMITS.valueDepthMax))).toHaveLength(1);
    expect(() => evaluate(nested(LIMITS.valueDepthMax + 1))).toThrow(FeelError);
  });

  it('lists a bounded number of reasons', () => {
    const source = `[${Array.from({ length: 30 }, (_, index) => `v${index}`).join()}]`;
    expect(compileExpression(source).explain(contextOf())).toHaveLength(FEEL_LIMITS.reasonsMax);
  });
});

describe('a pattern', () => {
  it('does not backtrack exponentially', () => {
    expect(evaluate('matches(text, "^(a+)+$")', { text: `${'a'.repeat(20_000)}!` })).toBe(false);
  });

  it('has a limit on its length, and on its size once repeats are written out', () => {
    const match = (pattern: string): unknown => evaluate('matches("a", pattern)', { pattern });
    expect(match('a'.repeat(FEEL_LIMITS.patternLengthMax))).toBe(false);
    expect(() => match('a'.repeat(FEEL_LIMITS.patternLengthMax + 1))).toThrow(/longer than/);
    expect(match('^[a-z]{1,64}(@[a-z]{1,255})?$')).toBe(true);
    expect(() => match(`(${'ab'.repeat(20)}){1000}`)).toThrow(`more than ${FEEL_LIMITS.patternSizeMax}`);
  });
});
