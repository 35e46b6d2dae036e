// What the drawing of a scope says, before any token moves.
import type { Element } from '../../model/index.js';
import { closure } from './net.js';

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

export function nextOf(element: Element): Element[] {
  const { outgoing, behavior, target } = element;
  const linked = behavior.kind === 'link' && target ? [target] : [];
  return [...outgoing.map((flow) => flow.target), ...boundaryEventsOf(element), ...linked];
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

/** The end event that a token here comes to at once, passing nothing but merges. */
function endAfter(element: Element): Element | undefined {
  const ahead = closure([element], ({ behavior, outgoing }) =>
    behavior.kind === 'exclusive' && outgoing.length === 1 ? outgoing.map(({ target }) => target) : [],
  );
  return [...ahead].find(({ type }) => type === 'END_EVENT');
}

function endsScope({ behavior }: Element): boolean {
  return behavior.kind === 'throw'
    ? behavior.what === 'error'
    : ['terminate', 'cancel'].includes(behavior.kind);
}

/**
 * A side path follows a non-interrupting boundary event and never comes back into the path that it left.
 * Its runs do not concern each other, so one at a time is enough to explore, however often the event fires.
 */
export class SidePaths {
  private readonly levels = new Map<Element, number>();
  private readonly gates = new Set<Element>();
  private readonly onSidePath = new Set<Element>();

  constructor(scope: Element) {
    const isFork = ({ type, interrupts }: Element): boolean => type === 'BOUNDARY_EVENT' && !interrupts;
    const forks = scope.children.filter(isFork);
    if (forks.length === 0) return;
    for (let level = 0, from = startsOf(scope).flat(); from.length > 0; level++) {
      const reached = closure(from, (element) =>
        nextOf(element).filter((next) => !isFork(next) && !this.levels.has(next)),
      );
      for (const element of reached) this.levels.set(element, level);
      from = [...reached].flatMap(boundaryEventsOf).filter(isFork);
    }
    for (const fork of forks) {
      const level = this.levelOf(fork);
      const path = closure([fork], (element) =>
        this.levelOf(element) >= level || endAfter(element) ? nextOf(element) : [],
      );
      if ([...path].some((element) => this.levelOf(element) < level && !endAfter(element))) continue;
      this.gates.add(fork);
      for (const element of path) this.onSidePath.add(element);
    }
  }

  levelOf(element: Element): number {
    return this.levels.get(element) ?? 0;
  }

  beginsAt(event: Element): boolean {
    return this.gates.has(event);
  }

  /** Paths may meet at an end event, in a race to end the scope, and where a side path shares an end. */
  mayMeetAt(element: Element): boolean {
    const end = endAfter(element);
    return end !== undefined && (end === element || endsScope(end) || this.onSidePath.has(element));
  }
}
