import { isVariables, type Value } from '../protocol/index.js';
import { FeelError } from './error.js';
import * as numbers from './numbers.js';
import { collectReasons, nullBecause, wrongType } from './reasons.js';
import { parseExpression, parseUnaryTests } from './syntax/parse.js';
import type { Node } from './syntax/tree.js';
import { type FeelValue, typeNameOf } from './values.js';
import { metered } from './work.js';

export { FeelError, type FeelValue, typeNameOf };

export interface Context {
  lookup(name: string): FeelValue | undefined;
  readonly now: number;
  random(): number;
}
export interface Expression {
  readonly source: string;
  readonly names: readonly string[];
  evaluate(context: Context): FeelValue;
  explain(context: Context): string[];
}
export interface UnaryTests {
  readonly source: string;
  readonly names: readonly string[];
  test(input: FeelValue, context: Context): boolean | null;
}

export function compare(a: FeelValue, b: FeelValue): number | null {
  if (numbers.isNumeric(a) && numbers.isNumeric(b)) return numbers.compareNumbers(a, b);
  if (typeof a === 'string' && typeof b === 'string') return a < b ? -1 : a > b ? 1 : 0;
  return wrongType('% cannot be compared with %', a, b);
}

export function equals(a: FeelValue, b: FeelValue): boolean | null {
  if (a === null || b === null || (typeof a === 'boolean' && typeof b === 'boolean')) return a === b;
  const order = compare(a, b);
  return order === null ? null : order === 0;
}

export function toValue(value: FeelValue, options?: { keepTemporal: boolean }): Value {
  return value instanceof Date && !options?.keepTemporal ? value.toISOString() : value;
}

const ARITHMETIC = {
  '+': numbers.addNumbers,
  '-': numbers.subtractNumbers,
  '*': numbers.multiplyNumbers,
  '/': numbers.divideNumbers,
  '**': numbers.raiseNumber,
};

function compile(node: Node, names: Set<string>): (context: Context) => FeelValue {
  switch (node.kind) {
    case 'literal':
      return () => node.value;
    case 'name':
      names.add(node.name);
      return (context) => {
        const value = context.lookup(node.name);
        return value === undefined ? nullBecause(`there is no variable '${node.name}'`) : value;
      };
    case 'path': {
      const target = compile(node.target, names);
      return (context) => {
        const value = target(context);
        return isVariables(value) && Object.hasOwn(value, node.name) ? (value[node.name] ?? null) : null;
      };
    }
    case 'list': {
      const items = node.items.map((item) => compile(item, names));
      return (context) => items.map((item) => item(context));
    }
    case 'context': {
      const entries = node.entries.map(({ key, value }) => [key, compile(value, names)] as const);
      return (context) => Object.fromEntries(entries.map(([key, value]) => [key, value(context)]));
    }
    case 'and':
    case 'or': {
      const operands = node.operands.map((item) => compile(item, names));
      const decisive = node.kind === 'or';
      return (context) => {
        const values = operands.map((operand) => operand(context));
        return values.includes(decisive) ? decisive : values.every((v) => v === !decisive) ? !decisive : null;
      };
    }
    case 'arithmetic':
    case 'comparison': {
      const left = compile(node.left, names);
      const right = compile(node.right, names);
      return (context) => {
        const a = left(context);
        const b = right(context);
        if (node.kind === 'arithmetic') {
          if (typeof a === 'string' && typeof b === 'string' && node.operator === '+') return a + b;
          return numbers.isNumeric(a) && numbers.isNumeric(b) ? ARITHMETIC[node.operator](a, b) : null;
        }
        if (node.operator === '=' || node.operator === '!=') {
          const same = equals(a, b);
          return same === null ? null : same === (node.operator === '=');
        }
        const order = compare(a, b);
        return order === null ? null : node.operator.includes(order < 0 ? '<' : order > 0 ? '>' : '=');
      };
    }
    default:
      return () => nullBecause(`'${node.kind}' expressions are not supported`);
  }
}

export function compileExpression(source: string): Expression {
  const names = new Set<string>();
  const code = compile(parseExpression(source), names);
  const evaluate = (context: Context): FeelValue => metered(code, context, null);
  return {
    source,
    names: [...names],
    evaluate,
    explain: (context) => collectReasons(() => evaluate(context)),
  };
}

export function compileUnaryTests(source: string): UnaryTests {
  const names = new Set<string>();
  const { negated, tests } = parseUnaryTests(source);
  const codes = tests.map((test) => compile(test, names));
  return {
    source,
    names: [...names],
    test: (input, context) =>
      codes.length === 0 || codes.some((code) => equals(input, code(context))) !== negated,
  };
}
