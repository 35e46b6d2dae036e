// A finding knows no data, but an element cannot begin without its collection, correlation key or timer.
import { setVariables, type Token, visibleVariables } from '../engine/index.js';
import type { Expression } from '../feel/index.js';
import type { Element, TimerForm } from '../model/index.js';
import { isVariables, TidemillError, type Value, type Variables } from '../protocol/index.js';
import { evaluate } from './expressions.js';
import type { Sandbox } from './sandbox.js';

const PATH = /^[\p{L}_][\p{L}\d_]*(\.[\p{L}_][\p{L}\d_]*)*$/u;
const TIMERS: Record<TimerForm, string> = { date: '9999-01-01T00:00:00Z', duration: 'P1D', cycle: 'R/P1D' };

function* needsOf({ behavior, catches = [] }: Element): Generator<[Expression | undefined, Value]> {
  if (behavior.kind === 'multi-instance') yield [behavior.loop.input, behavior.loop.counts ? 1 : [null]];
  if (behavior.kind === 'loop') yield [behavior.loop.condition, false];
  if (behavior.kind === 'ad-hoc') yield [behavior.adHoc.activeElements, []];
  for (const { trigger } of catches) {
    if (trigger?.kind === 'message') yield [trigger.correlationKey, 'stand-in'];
    if (trigger?.kind === 'timer') yield [trigger.schedule.expression, TIMERS[trigger.form]];
  }
}

function withValue(base: Value | undefined, [name, ...rest]: readonly string[], value: Value): Value {
  if (name === undefined) return value;
  const members = isVariables(base) ? base : {};
  return { ...members, [name]: withValue(members[name], rest, value) };
}

/** Sets what the element reads by name, such as `order.id`, and what is null. */
export function supplyStandIns(sandbox: Sandbox, token: Token): void {
  for (const [expression, value] of needsOf(token.element)) {
    if (!expression || !PATH.test(expression.source.trim())) continue;
    if (evaluate(expression, token, sandbox.now).value !== null) continue;
    const path = expression.source.trim().split('.');
    const variables = withValue(visibleVariables(token, path.slice(0, 1)), path, value) as Variables;
    try {
      sandbox.command((run) => setVariables(run, token, variables, false));
    } catch (error) {
      // It does not fit a declared type, and nothing was written. The element's incident will name the variable.
      if (!(error instanceof TidemillError)) throw error;
    }
  }
}
