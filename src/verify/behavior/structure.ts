// What the drawing of a scope says, before any token moves.
import type { Element } from '../../model/index.js';

export function isScope({ children }: Element): boolean {
  return children.length > 0;
}

export function isLoopBody({ type }: Element): boolean {
  return type === 'MULTI_INSTANCE_BODY';
}

export function isEventSubProcess({ type }: Element): boolean {
  return type === 'EVENT_SUB_PROCESS';
}

export function boundaryEventsOf({ catches = [] }: Element): Element[] {
  return catches.filter(({ type }) => type === 'BOUNDARY_EVENT');
}

/** Whether the event waits for something from outside, and not for a throw inside the instance. */
export function isExternal({ trigger }: Element): boolean {
  return !['error', 'escalation', 'cancel', 'compensation', 'link'].includes(trigger?.kind ?? '');
}

/** Where a token can go from the element without a flow. */
export function jumpsOf(element: Element): Element[] {
  const { behavior, target } = element;
  return behavior.kind === 'link' && target ? [target] : boundaryEventsOf(element);
}

export function nextOf(element: Element): Element[] {
  return [...element.outgoing.map(({ target }) => target), ...jumpsOf(element)];
}

export function previousOf({ incoming, feeders }: Element): Element[] {
  return [...incoming.map(({ source }) => source), ...feeders];
}

/** The ways in which a scope can begin, each with the elements that get a token. */
export function startsOf(scope: Element): Element[][] {
  const { children, behavior, start } = scope;
  if (start && (isLoopBody(scope) || behavior.kind === 'ad-hoc')) return [[start]];
  const events = children.filter(({ type }) => type === 'START_EVENT');
  if (events.length > 0) return events.map((event) => [event]);
  const sources = children.filter(
    (child) =>
      previousOf(child).length === 0 &&
      child.type !== 'BOUNDARY_EVENT' &&
      !child.isForCompensation &&
      !isEventSubProcess(child),
  );
  const isAdHoc = scope.scope?.behavior.kind === 'ad-hoc' && scope.scope.start === scope;
  return isAdHoc && sources.length > 0 ? sources.map((source) => [source]) : [sources];
}

export function endsScope({ behavior }: Element): boolean {
  return behavior.kind === 'throw'
    ? behavior.what === 'error'
    : ['terminate', 'cancel'].includes(behavior.kind);
}
