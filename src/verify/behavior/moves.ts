// What a token can do in each kind of element. This mirrors the engine's lifecycle, without the data.
import type { Element, Sketch } from '../../model/index.js';
import { catchesOf, thrownCodeOf } from './catches.js';
import type { Move, Outcome, Place, Step } from './net.js';
import type { Places } from './places.js';
import { boundaryEventsOf, isEventSubProcess, isExternal } from './structure.js';

const fire = ({ id }: Element): Step => ({ action: 'fire', elementId: id });

function isWaitingEvent({ type }: Element): boolean {
  return type === 'INTERMEDIATE_CATCH_EVENT' || type === 'RECEIVE_TASK';
}

/** Whether the engine leaves the activity in the same command that enters it. */
export function isInstant({ behavior }: Element): boolean {
  return behavior.kind === 'call'
    ? behavior.call.async
    : ['pass', 'script', 'decision'].includes(behavior.kind);
}

function repeats({ trigger }: Element): boolean {
  if (trigger?.kind !== 'timer') return trigger !== undefined && trigger.kind !== 'escalation';
  return (
    trigger.form === 'cycle' &&
    (trigger.schedule.expression !== undefined || trigger.schedule.value.count > 1)
  );
}

export class Moves {
  constructor(
    private readonly scope: Element,
    private readonly sketch: Sketch,
    private readonly places: Places,
    private readonly interrupted: Place,
  ) {}

  /** Where a non-interrupting event puts its token. One outside this scope is noted, for the scope around. */
  private setOff(event: Element): Place {
    const home = event.type === 'START_EVENT' ? (event.scope as Element) : event;
    return home.scope === this.scope ? this.places.at(home) : this.places.escalated(event);
  }

  /** The event fires, and ends the token that moves. */
  private interruption(event: Element, steps: readonly Step[], gives: readonly Place[] = []): Move {
    const home = event.type === 'START_EVENT' ? (event.scope as Element) : event;
    if (home.scope !== this.scope) return { gives, steps, ending: { kind: 'caught', event } };
    if (home === event) return { gives: [...gives, this.places.at(home)], steps };
    const lasting = gives.filter(({ kind }) => kind === 'escalated');
    return { gives: [...lasting, this.places.at(home), this.interrupted], steps, clears: true };
  }

  /** An event that may fire at any time while the token stays in its place. */
  private optional(place: Place, event: Element): Move {
    if (event.interrupts) return this.interruption(event, [fire(event)]);
    const target = this.setOff(event);
    const move = { gives: [target], steps: [fire(event)], stays: true };
    if (target.capacity === 1) return move;
    // Twice shows all that more would.
    const capacity = this.sketch.isExecutable && repeats(event) ? 2 : 1;
    const counter = this.places.create('flag', event, { capacity });
    place.counters.push(counter);
    return { ...move, counter };
  }

  private boundaryMoves(place: Place): Move[] {
    return boundaryEventsOf(place.element)
      .filter(isExternal)
      .map((event) => this.optional(place, event));
  }

  /** For the event sub-processes of the scope. What an asynchronous call throws can come at any time too. */
  triggers(): Move[] {
    const { scope, sketch } = this;
    const hasAsyncCall = (): boolean =>
      sketch.process.elements.some(({ behavior }) => behavior.kind === 'call' && behavior.call.async);
    return scope.children.filter(isEventSubProcess).flatMap((child): Move[] => {
      const { start } = child;
      if (start && !isExternal(start) && (scope.scope || !hasAsyncCall())) return [];
      const steps = [fire(start ?? child)];
      return [
        start?.interrupts ? this.interruption(start, steps) : { gives: [this.places.at(child)], steps },
      ];
    });
  }

  /** For a sub-process or a loop, which has been explored by itself. */
  ofScope(place: Place, outcomes: readonly Outcome[]): Move[] {
    const { element } = place;
    const moves = outcomes.map(({ ending, escalations, steps }): Move => {
      const gives = escalations.map((event) => this.setOff(event));
      switch (ending.kind) {
        case 'complete':
          return {
            gives: [...gives, ...this.places.after(element)],
            steps: [...steps, ...this.done(element)],
          };
        case 'caught':
          return this.interruption(ending.event, steps, gives);
        case 'hang': {
          const hung = this.places.create('hung', element, { culprit: ending.culprit, capacity: 1 });
          hung.moves = this.boundaryMoves(hung);
          return { gives: [...gives, hung], steps };
        }
        case 'abandoned': {
          // The run is given up, but what it has set off is still followed.
          const moves = [{ gives: [], steps: [], ending }];
          return { gives: [...gives, this.places.create('hung', element, { moves, capacity: 1 })], steps };
        }
      }
    });
    return [...moves, ...this.boundaryMoves(place)];
  }

  private done(element: Element): Step[] {
    return element.compensationHandler ? [{ action: 'done', element }] : [];
  }

  private ofTask(place: Place): Move[] {
    const { element } = place;
    const isShown = !this.sketch.isExecutable || !isInstant(element);
    const steps: Step[] = isShown ? [{ action: 'complete', elementId: element.id }] : [];
    const isAsync = element.behavior.kind === 'call' && element.behavior.call.async;
    const mayEscalate = !element.type.endsWith('TASK') || !this.sketch.isExecutable;
    const thrown = isAsync
      ? []
      : [
          ...catchesOf(element, 'error').events,
          ...(mayEscalate ? catchesOf(element, 'escalation').events : []),
          // What a collapsed transaction does inside is not drawn.
          ...boundaryEventsOf(element).filter(({ trigger }) => trigger?.kind === 'cancel'),
        ];
    return [
      { gives: this.places.after(element), steps: [...steps, ...this.done(element)] },
      ...this.boundaryMoves(place),
      ...thrown.map((event) => this.optional(place, event)),
    ];
  }

  private ofThrow(element: Element, what: 'error' | 'escalation' | 'cancel', steps: Step[] = []): Move[] {
    const { events, escapes } = catchesOf(element, what, thrownCodeOf(element));
    const moves = events.map((event): Move =>
      event.interrupts
        ? this.interruption(event, steps)
        : { gives: [this.setOff(event), ...this.places.after(element)], steps },
    );
    if (!escapes) return moves;
    if (what === 'escalation') return [...moves, { gives: this.places.after(element), steps }];
    // A caller may catch it, so the process has a way to end.
    return [...moves, { gives: [], steps, ending: { kind: 'abandoned' } }];
  }

  /** For anything but a scope. */
  of(place: Place): Move[] {
    const { element } = place;
    const { behavior, type, id, target } = element;
    const { places } = this;
    if (element.isActivity) return this.ofTask(place);
    if (type === 'EVENT_BASED_GATEWAY' && element.outgoing.length > 0) {
      return element.outgoing.map((flow) =>
        isWaitingEvent(flow.target)
          ? { gives: [places.leaving(flow.target)], steps: [fire(flow.target)] }
          : { gives: [places.along(flow)], steps: [], chosen: [flow] },
      );
    }
    if (isWaitingEvent(element) && isExternal(element))
      return [{ gives: places.after(element), steps: [fire(element)] }];
    switch (behavior.kind) {
      case 'job':
        return [{ gives: places.after(element), steps: [{ action: 'complete', elementId: id }] }];
      case 'link':
        return [{ gives: target ? [places.at(target)] : [], steps: [] }];
      case 'terminate':
        return [{ gives: [], steps: [], ending: { kind: 'complete' } }];
      case 'cancel':
        return this.ofThrow(element, 'cancel', [{ action: 'undo', element }]);
      case 'compensate':
        return [{ gives: places.after(element), steps: [{ action: 'undo', element }] }];
      case 'throw':
        return behavior.what === 'signal' ? places.departures(element) : this.ofThrow(element, behavior.what);
      default:
        return places.departures(element);
    }
  }
}
