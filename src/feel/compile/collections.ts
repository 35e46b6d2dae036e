// Contexts, filters and indexes.
import { type Numeric, setProperty } from '../../protocol/index.js';
import { isNumeric, toInteger } from '../numbers.js';
import { nullBecause, wrongType } from '../reasons.js';
import type { Node, NodeOf } from '../syntax/tree.js';
import type { Entries, FeelValue } from '../values.js';
import { spend } from '../work.js';
import type { Code, Compiler, Scope } from './compiler.js';
import { compileBorrowed } from './names.js';

const CONDITIONS = new Set<Node['kind']>([
  'comparison',
  'and',
  'or',
  'in',
  'between',
  'instance',
  'quantified',
]);

export function compileContext(node: NodeOf<'context'>, compiler: Compiler): Code {
  const keys = new Set<string>();
  const entries = compiler.within({ kind: 'entries', keys }, () =>
    node.entries.map(({ key, value }) => {
      // A function sees its own entry, so that it can call itself.
      if (value.kind === 'function') keys.add(key);
      const code = compiler.compile(value);
      keys.add(key);
      return { key, code };
    }),
  );
  compiler.addSteps(entries.length);
  return (context, scope) => {
    const result: Entries = {};
    const inner: Scope = { value: result, outer: scope };
    for (const { key, code } of entries) setProperty(result, key, code(context, inner));
    return result;
  };
}

/** Positions count from 1, or back from -1. */
function itemAt(list: FeelValue[], position: Numeric): FeelValue {
  const whole = toInteger(position);
  const index = whole < 0 ? list.length + whole : whole - 1;
  return index >= 0 && index < list.length
    ? (list[index] ?? null)
    : nullBecause('the list has no item at that position');
}

/** `list[x]` is an index if x is a number, and otherwise a filter. The first item tells which. */
export function compileFilter(node: NodeOf<'filter'>, compiler: Compiler): Code {
  const target = compileBorrowed(node.target, compiler);
  const [condition, steps] = compiler.within({ kind: 'item' }, () =>
    compiler.priced(() => compiler.compile(node.condition)),
  );
  const isCondition = CONDITIONS.has(node.condition.kind);
  return (context, scope) => {
    const list = target(context, scope);
    if (!Array.isArray(list)) return wrongType('% cannot be indexed or filtered', list);
    if (list.length === 0 && isCondition) return [];
    spend(steps);
    const firstItem = list[0] ?? null;
    const first = condition(context, { value: firstItem, outer: scope });
    if (isNumeric(first)) return itemAt(list, first);
    spend(3 + steps * list.length);
    const kept: FeelValue[] = first === true && list.length > 0 ? [firstItem] : [];
    for (let index = 1; index < list.length; index++) {
      const value = list[index] ?? null;
      if (condition(context, { value, outer: scope }) === true) kept.push(value);
    }
    return kept;
  };
}
