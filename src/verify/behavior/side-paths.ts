import type { Element } from '../../model/index.js';
import { closure } from './net.js';
import { boundaryEventsOf, endsScope, nextOf, previousOf, startsOf } from './structure.js';

const isFork = ({ type, interrupts }: Element): boolean => type === 'BOUNDARY_EVENT' && !interrupts;
const isMerge = ({ behavior, outgoing }: Element): boolean =>
  behavior.kind === 'exclusive' && outgoing.length === 1;

/**
 * A side path follows a non-interrupting boundary event and never comes back into the path that it left.
 * Its runs do not concern each other, so one at a time is enough to explore, however often the event fires.
 */
export class SidePaths {
  /** In rising order of level. */
  private readonly levels = new Map<Element, number>();
  /** The end event that a token comes to at once, passing nothing but merges. */
  private readonly ends = new Map<Element, Element>();
  private readonly gates = new Set<Element>();
  private readonly onSidePath: ReadonlySet<Element>;

  constructor(scope: Element) {
    for (const end of scope.children.filter(({ type }) => type === 'END_EVENT'))
      for (const element of closure([end], (other) => previousOf(other).filter(isMerge)))
        this.ends.set(element, end);
    if (scope.children.some(isFork)) this.findGates(scope);
    this.onSidePath = closure(this.gates, nextOf);
  }

  private findGates(scope: Element): void {
    const { levels } = this;
    for (let level = 0, from = startsOf(scope).flat(); from.length > 0; level++) {
      const reached = closure(from, (element) =>
        nextOf(element).filter((next) => !isFork(next) && !levels.has(next)),
      );
      for (const element of reached) levels.set(element, level);
      from = [...reached].flatMap(boundaryEventsOf).filter(isFork);
    }
    // Going backwards from the lowest levels first finds, for each element, the lowest that it leads to.
    const seen = new Set<Element>();
    for (const [goal, level] of levels) {
      if (seen.has(goal) || this.ends.has(goal)) continue;
      for (const element of closure([goal], (other) =>
        previousOf(other).filter((before) => !seen.has(before)),
      )) {
        seen.add(element);
        if (isFork(element) && this.levelOf(element) <= level) this.gates.add(element);
      }
    }
  }

  /** How many non-interrupting boundary events a token has to pass to come here. */
  levelOf(element: Element): number {
    return this.levels.get(element) ?? 0;
  }

  beginsAt(event: Element): boolean {
    return this.gates.has(event);
  }

  /** Paths may meet at an end event, in a race to end the scope, and where a side path shares an end. */
  mayMeetAt(element: Element): boolean {
    const end = this.ends.get(element);
    return end !== undefined && (end === element || endsScope(end) || this.onSidePath.has(element));
  }
}
