// Events about what a scope keeps for its children: joins, loops and what can be compensated.
import type { Element, OutputSettings } from '../../model/index.js';
import type { Value } from '../../protocol/index.js';
import type { Event } from '../events.js';
import type { Instance, Loop, Token } from '../state.js';
import { elementAt, findToken, putVariable } from './items.js';

type ScopeEvent = Extract<
  Event,
  { type: `Join${string}` | `Loop${string}` | `Output${string}` | 'ScopeCleared' | 'CompensablesSet' }
>;

export function outputSettingsOf({ behavior }: Element): OutputSettings | undefined {
  if (behavior.kind === 'multi-instance') return behavior.loop.output;
  return behavior.kind === 'ad-hoc' ? behavior.adHoc.output : undefined;
}

function passJoin(scope: Token, gateway: Element): void {
  const joins = scope.joins as Map<number, number>;
  for (const { index } of gateway.incoming) {
    const waiting = joins.get(index) ?? 0;
    if (waiting > 1) joins.set(index, waiting - 1);
    else joins.delete(index);
  }
  joins.delete(~gateway.index);
  if (joins.size === 0) scope.joins = undefined;
}

/** If someone has written to the collection's variable, their list goes on in its place, as a copy. */
function outputsOf(instance: Instance, body: Token): Value[] {
  const loop = body.loop as Loop;
  const name = (outputSettingsOf(body.element) as OutputSettings).collection;
  const current = body.variables?.get(name);
  if (loop.outputs && current === loop.outputs) return loop.outputs;
  const outputs = (loop.outputs = Array.isArray(current) ? current.slice() : (loop.outputs ?? []));
  while (outputs.length < (loop.count ?? 0)) outputs.push(null);
  putVariable(instance, body, name, outputs);
  return outputs;
}

export function applyToScope(instance: Instance, event: ScopeEvent): Token {
  const token = findToken(instance, 'token' in event ? event.token : event.scope);
  switch (event.type) {
    case 'JoinReached':
      (token.joins ??= new Map<number, number>()).set(event.flow, (token.joins.get(event.flow) ?? 0) + 1);
      break;
    case 'JoinFired':
      token.joins?.set(~event.element, 1);
      break;
    case 'JoinPassed':
      passJoin(token, elementAt(token, event.element));
      break;
    case 'ScopeCleared':
      token.joins = undefined;
      token.interrupted ||= event.takenOver;
      break;
    case 'LoopBegan': {
      const { count, items } = event;
      token.loop = {
        count,
        items,
        outputs: undefined,
        started: 0,
        completed: 0,
        terminated: 0,
        stopped: false,
      };
      if (outputSettingsOf(token.element)) outputsOf(instance, token);
      break;
    }
    case 'OutputCollected': {
      const body = token.parent as Token;
      const outputs = outputsOf(instance, body);
      outputs[body.loop?.count === undefined ? outputs.length : token.iteration] = event.value;
      break;
    }
    case 'LoopStopped':
      (token.loop as Loop).stopped = true;
      break;
    case 'OutputsHandedOver': {
      const { collection } = outputSettingsOf(token.element) as OutputSettings;
      const scope = findToken(instance, event.scope);
      putVariable(instance, scope, collection, outputsOf(instance, token).slice());
      return scope;
    }
    case 'CompensablesSet':
      token.compensables = event.list.length > 0 ? [...event.list] : undefined;
      break;
  }
  return token;
}
