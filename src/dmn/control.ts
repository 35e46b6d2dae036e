// The boxes that DMN 1.4 added: conditional, filter, for, some and every.
import type { FeelValue } from '../feel/index.js';
import type { Compiler } from './boxes.js';
import { describe, isEntries } from './feel-values.js';
import { NOTHING } from './reader.js';
import { DecisionFailure, type Logic, type Scope } from './scope.js';
import { child, type DmnNode, tagOf, text } from './xml.js';

const placeOf = (node: DmnNode, name: string): string =>
  `the <${name}> of <${tagOf(node)}>${node.id ? ` '${node.id}'` : ''}`;

function part(node: DmnNode, name: string, compiler: Compiler): Logic {
  const holder = child(node, name);
  const place = placeOf(node, name);
  if (holder) return compiler.types.checked(holder, place, compiler.only(holder, 'value', place));
  compiler.reader.report('invalid', node, `${place} is missing`);
  return NOTHING;
}

function condition(node: DmnNode, name: string, compiler: Compiler): (scope: Scope) => boolean | null {
  const logic = part(node, name, compiler);
  const place = placeOf(node, name);
  return (scope) => {
    const value = logic(scope);
    if (value === null || typeof value === 'boolean') return value;
    throw new DecisionFailure(`${place} must be a boolean, but is ${describe(value)}`);
  };
}

function overItems(
  node: DmnNode,
  compiler: Compiler,
  loop: (items: FeelValue[], scope: Scope) => FeelValue,
): Logic {
  const source = part(node, 'in', compiler);
  const place = placeOf(node, 'in');
  return (scope) => {
    const items = source(scope);
    if (items === null) return null;
    if (!Array.isArray(items))
      throw new DecisionFailure(`${place} must be a list, but is ${describe(items)}`);
    scope.run.spend(items.length);
    return loop(items, scope);
  };
}

function iteratorOf(node: DmnNode, { reader }: Compiler): string | undefined {
  const name = text(node, 'iteratorVariable');
  if (name === undefined) reader.report('invalid', node, `<${tagOf(node)}> has no iteratorVariable`);
  return name;
}

export function compileConditional(node: DmnNode, compiler: Compiler): Logic {
  const holds = condition(node, 'if', compiler);
  const consequent = part(node, 'then', compiler);
  const alternative = part(node, 'else', compiler);
  return (scope) => (holds(scope) === true ? consequent : alternative)(scope);
}

export function compileFilter(node: DmnNode, compiler: Compiler): Logic {
  const match = condition(node, 'match', compiler);
  return overItems(node, compiler, (items, scope) =>
    items.filter((item) => {
      const get = (name: string): FeelValue | undefined => {
        if (isEntries(item) && Object.hasOwn(item, name)) return item[name];
        return name === 'item' ? item : undefined;
      };
      return match(scope.with({ get })) === true;
    }),
  );
}

export function compileFor(node: DmnNode, compiler: Compiler): Logic {
  const iterator = iteratorOf(node, compiler);
  const body = part(node, 'return', compiler);
  return overItems(node, compiler, (items, scope) => {
    const results: FeelValue[] = [];
    items.forEach((item, turn) => {
      const get = (name: string): FeelValue | undefined => {
        if (name === iterator) return item;
        if (name !== 'partial') return undefined;
        scope.run.spend(turn >> 4);
        return results.slice(0, turn);
      };
      results.push(body(scope.with({ get })));
    });
    return results;
  });
}

/** `decisive` is the answer that one item can give for all: true for `some`, false for `every`. */
export function compileQuantified(node: DmnNode, compiler: Compiler, decisive: boolean): Logic {
  const iterator = iteratorOf(node, compiler);
  const satisfies = condition(node, 'satisfies', compiler);
  return overItems(node, compiler, (items, scope) => {
    let result: boolean | null = !decisive;
    for (const item of items) {
      const passed = satisfies(scope.with({ get: (name) => (name === iterator ? item : undefined) }));
      if (passed === decisive) return decisive;
      if (passed === null) result = null;
    }
    return result;
  });
}
