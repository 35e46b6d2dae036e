import { expect, it } from 'vitest';
import { compileExpression, type Context, type FeelValue, toValue } from '../../src/feel/index.js';
import type { Value } from '../../src/protocol/index.js';

export type Scope = Record<string, FeelValue>;

/** A source, and what it stores. */
export type Row = [source: string, expected: Value];

export function contextOf(variables: Scope = {}): Context {
  let state = 7;
  return {
    lookup: (name) => (Object.hasOwn(variables, name) ? variables[name] : undefined),
    now: Date.UTC(2031, 4, 6, 22, 30, 15, 250),
    random: () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647,
  };
}

export function evaluate(source: string, variables: Scope = {}): Value {
  return toValue(compileExpression(source).evaluate(contextOf(variables)));
}

export function table(rows: Row[], variables: Scope = {}): void {
  it.each(rows)('%s', (source, expected) => {
    expect(evaluate(source, variables)).toEqual(expected);
  });
}
