// Which event catches a throw. The engine looks outwards through tokens, and this does so through elements.
import { constantOf } from '../../feel/index.js';
import type { Element } from '../../model/index.js';
import { isEventSubProcess } from './structure.js';

export type Thrown = 'error' | 'escalation' | 'cancel';

function codeOf({ trigger }: Element): string | undefined {
  return trigger && 'code' in trigger ? trigger.code : undefined;
}

/** The groups of events that are asked in turn. */
function catchersOf(thrower: Element, kind: Thrown): Element[][] {
  const groups: Element[][] = [];
  let from: Element | undefined;
  for (let owner: Element | undefined = thrower; owner; from = owner, owner = owner.scope) {
    const events = owner.catches?.filter(({ trigger }) => trigger?.kind === kind) ?? [];
    if (events.length === 0) continue;
    const isInterrupted = from && isEventSubProcess(from) && from.start?.interrupts;
    if (!isInterrupted)
      groups.push(events.filter(({ type, scope }) => type === 'START_EVENT' && scope !== from));
    groups.push(events.filter(({ type }) => type === 'BOUNDARY_EVENT'));
  }
  return groups;
}

/** The events that can catch it, and whether it can get past them all. Without a code it may have any. */
export function catchesOf(
  thrower: Element,
  kind: Thrown,
  code?: string,
): { events: Element[]; escapes: boolean } {
  const events: Element[] = [];
  const taken = new Set<string | undefined>();
  for (const group of catchersOf(thrower, kind)) {
    const fitting = group.filter((event) =>
      code === undefined ? !taken.has(codeOf(event)) : codeOf(event) === code,
    );
    const found = fitting.length > 0 ? fitting : group.filter((event) => codeOf(event) === undefined);
    events.push(...found);
    for (const event of found) taken.add(codeOf(event));
    if (taken.has(undefined) || (code !== undefined && found.length > 0)) return { events, escapes: false };
  }
  return { events, escapes: true };
}

/** Undefined where an expression gives it, or where a diagram has none. */
export function thrownCodeOf({ behavior }: Element): string | undefined {
  if (behavior.kind !== 'throw') return undefined;
  const code = behavior.name.expression ? constantOf(behavior.name.expression) : behavior.name.value;
  return typeof code === 'string' && code !== '' ? code : undefined;
}
