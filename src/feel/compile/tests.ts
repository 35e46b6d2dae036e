// Unary tests: the cells of a decision table, and whatever follows `in`.
import { both, compare, equals, isInRange, isOrdered, isSame } from '../comparison.js';
import type { Context } from '../context.js';
import { nullBecause, wrongType } from '../reasons.js';
import type { Node, NodeOf } from '../syntax/tree.js';
import { FeelRange, type FeelValue } from '../values.js';
import type { Code, Compiler, Scope } from './compiler.js';
import { COMPARISONS } from './operators.js';

export type Test = (input: FeelValue, context: Context, scope: Scope | null) => boolean | null;

/** Whether some part of a node reads `?`. The tests of an inner `in` have a `?` of their own. */
function readsInput(part: unknown): boolean {
  if (typeof part !== 'object' || part === null) return false;
  const node = part as Node;
  if (node.kind === 'literal') return false;
  if (node.kind === 'name') return node.name === '?';
  return node.kind === 'in' ? readsInput(node.subject) : Object.values(part).some(readsInput);
}

function isUnary(node: Node): boolean {
  if (node.kind === 'and' || node.kind === 'or') return node.operands.some(isUnary);
  return node.kind === 'test' || node.kind === 'interval';
}

function isInList(input: FeelValue, list: FeelValue[]): boolean {
  const found = list.some(
    (item) => isSame(input, item) || (item instanceof FeelRange && isInRange(input, item) === true),
  );
  return found || isSame(input, list);
}

function matches(input: FeelValue, value: FeelValue): boolean | null {
  if (value instanceof FeelRange) return isInRange(input, value);
  if (Array.isArray(value)) return isInList(input, value);
  // Camunda lets a cell hold a condition on other variables.
  if (typeof value === 'boolean' && typeof input !== 'boolean' && input !== null) return value;
  return equals(input, value);
}

function combine(tests: Test[], decisive: boolean): Test {
  if (tests.length === 1) return tests[0] as Test;
  return (input, context, scope) => {
    let result: boolean | null = !decisive;
    for (let index = 0; index < tests.length; index++) {
      const passed = (tests[index] as Test)(input, context, scope);
      if (passed === decisive) return decisive;
      if (passed === null) result = null;
    }
    return result;
  };
}

function compileTest(node: Node, compiler: Compiler): Test {
  if ((node.kind === 'and' || node.kind === 'or') && isUnary(node)) {
    return combine(
      node.operands.map((operand) => compileTest(operand, compiler)),
      node.kind === 'or',
    );
  }
  if (readsInput(node)) {
    const code = compiler.within({ kind: 'value', name: '?' }, () => compiler.compile(node));
    return (input, context, scope) => {
      const result = code(context, { value: input, outer: scope });
      if (result instanceof FeelRange) return isInRange(input, result);
      return typeof result === 'boolean'
        ? result
        : wrongType('a test must give true or false, not %', result);
    };
  }
  if (node.kind === 'test') {
    const holds = COMPARISONS[node.operator];
    const endpoint = compiler.compile(node.endpoint);
    return (input, context, scope) => holds(input, endpoint(context, scope));
  }
  if (node.kind === 'interval') {
    const { startIncluded, endIncluded } = node;
    const start = compiler.compile(node.start);
    const end = compiler.compile(node.end);
    return (input, context, scope) =>
      both(
        isOrdered(start(context, scope), input, startIncluded),
        isOrdered(input, end(context, scope), endIncluded),
      );
  }
  const code = compiler.compile(node);
  if (node.kind === 'literal') return (input) => equals(input, node.value);
  return (input, context, scope) => matches(input, code(context, scope));
}

/** Passes if any one of the tests does. */
export function compileTests(nodes: readonly Node[], compiler: Compiler): Test {
  return combine(
    nodes.map((node) => compileTest(node, compiler)),
    true,
  );
}

export function compileIn(node: NodeOf<'in'>, compiler: Compiler): Code {
  const subject = compiler.compile(node.subject);
  const test = compileTests(node.tests, compiler);
  return (context, scope) => test(subject(context, scope), context, scope);
}

export function compileInterval(node: NodeOf<'interval'>, compiler: Compiler): Code {
  const start = compiler.compile(node.start);
  const end = compiler.compile(node.end);
  return (context, scope) => {
    const range = new FeelRange(
      start(context, scope),
      end(context, scope),
      node.startIncluded,
      node.endIncluded,
    );
    return compare(range.start, range.end) === null ? null : range;
  };
}

/** `< 5` as a value, rather than as a test, is a range with one end. */
export function compileOpenRange({ operator, endpoint }: NodeOf<'test'>, compiler: Compiler): Code {
  const code = compiler.compile(endpoint);
  if (operator === '!=') return () => nullBecause("'!=' needs something on its left");
  const hasStart = !operator.startsWith('<');
  const hasEnd = !operator.startsWith('>');
  const included = operator.endsWith('=');
  return (context, scope) => {
    const point = code(context, scope);
    if (compare(point, point) === null) return null;
    return new FeelRange(
      hasStart ? point : null,
      hasEnd ? point : null,
      hasStart && included,
      hasEnd && included,
    );
  };
}
