import { add, divide, multiply, raise, subtract } from '../arithmetic.js';
import { both, compare, equals, isOrdered } from '../comparison.js';
import { wrongType } from '../reasons.js';
import type { ArithmeticOperator, ComparisonOperator, NodeOf } from '../syntax/tree.js';
import type { FeelValue } from '../values.js';
import type { Code, Compiler } from './compiler.js';

const ARITHMETIC: Record<ArithmeticOperator, (left: FeelValue, right: FeelValue) => FeelValue> = {
  '+': add,
  '-': subtract,
  '*': multiply,
  '/': divide,
  '**': raise,
};

function isAbove(left: FeelValue, right: FeelValue, included: boolean): boolean | null {
  const order = compare(left, right);
  return order === null ? null : included ? order >= 0 : order > 0;
}

export const COMPARISONS: Record<ComparisonOperator, (left: FeelValue, right: FeelValue) => boolean | null> =
  {
    '=': equals,
    '!=': (left, right) => {
      const same = equals(left, right);
      return same === null ? null : !same;
    },
    '<': (a, b) => (typeof a === 'number' && typeof b === 'number' ? a < b : isOrdered(a, b, false)),
    '<=': (a, b) => (typeof a === 'number' && typeof b === 'number' ? a <= b : isOrdered(a, b, true)),
    '>': (a, b) => (typeof a === 'number' && typeof b === 'number' ? a > b : isAbove(a, b, false)),
    '>=': (a, b) => (typeof a === 'number' && typeof b === 'number' ? a >= b : isAbove(a, b, true)),
  };

export function compileBinary(node: NodeOf<'arithmetic' | 'comparison'>, compiler: Compiler): Code {
  const operate = node.kind === 'arithmetic' ? ARITHMETIC[node.operator] : COMPARISONS[node.operator];
  const left = compiler.compile(node.left);
  const right = compiler.compile(node.right);
  if (node.right.kind !== 'literal')
    return (context, scope) => operate(left(context, scope), right(context, scope));
  const constant = node.right.value;
  if (constant === null && node.operator === '=') return (context, scope) => left(context, scope) === null;
  if (constant === null && node.operator === '!=') return (context, scope) => left(context, scope) !== null;
  return (context, scope) => operate(left(context, scope), constant);
}

export function compileBetween(node: NodeOf<'between'>, compiler: Compiler): Code {
  const subject = compiler.compile(node.subject);
  const low = compiler.compile(node.low);
  const high = compiler.compile(node.high);
  return (context, scope) => {
    const value = subject(context, scope);
    return both(isAbove(value, low(context, scope), true), isOrdered(value, high(context, scope), true));
  };
}

export function compileLogic(node: NodeOf<'and' | 'or'>, compiler: Compiler): Code {
  const operands = node.operands.map((operand) => compiler.compile(operand));
  const decisive = node.kind === 'or';
  const notBoolean = `'${node.kind}' needs true or false, not %`;
  return (context, scope) => {
    let result: boolean | null = !decisive;
    for (let index = 0; index < operands.length; index++) {
      const value = (operands[index] as Code)(context, scope);
      if (value === decisive) return decisive;
      if (value !== !decisive) result = value === null ? null : wrongType(notBoolean, value);
    }
    return result;
  };
}
