// From a scope to its net, beginning at its starts or where an instance stands.
import type { Element, Sketch } from '../../model/index.js';
import type { Budget } from '../budget.js';
import { Moves } from './moves.js';
import { closure, type Move, type Net, type Outcome, type Place, type Step } from './net.js';
import { Places } from './places.js';
import { markLastActs, rankPlaces } from './reduction.js';
import { isLoopBody, nextOf, startsOf } from './structure.js';

/** The tokens that a scope has already. */
export interface Standing {
  /** `outcomes` are those of a scope that has begun. */
  readonly tokens: readonly {
    readonly element: Element;
    readonly outcomes: readonly Outcome[] | undefined;
  }[];
  readonly joins: ReadonlyMap<number, number> | undefined;
  readonly interrupted: boolean;
}

function startMoves(scope: Element, places: Places): Move[] {
  const isAdHoc = scope.scope?.behavior.kind === 'ad-hoc' && scope.scope.start === scope;
  return startsOf(scope).map((elements) => {
    const action = scope.scope ? 'fire' : 'start';
    const steps =
      scope.scope && !isAdHoc ? [] : elements.slice(0, 1).map(({ id }): Step => ({ action, elementId: id }));
    return { gives: elements.map((element) => places.at(element)), steps };
  });
}

function standingTokens(standing: Standing, { process }: Sketch, places: Places, moves: Moves): Place[] {
  const tokens: Place[] = [];
  const hasJoinAhead = new Map<Element, boolean>();
  for (const { element, outcomes } of standing.tokens) {
    if (outcomes) {
      const place = places.create('at', element, { isBegun: true, isExclusive: true });
      place.moves = moves.ofScope(place, outcomes);
      tokens.push(place);
      continue;
    }
    // Only a join can tell many tokens from one.
    if (hasJoinAhead.get(element) === false) continue;
    if (!hasJoinAhead.has(element))
      hasJoinAhead.set(
        element,
        [...closure([element], nextOf)].some((ahead) => places.joinAt(ahead)),
      );
    tokens.push(places.at(element));
  }
  for (const [index, count] of standing.joins ?? []) {
    const [flow, gateway] = [process.flows[index], process.elements[~index]];
    const place = flow ? places.along(flow) : gateway && places.joinAt(gateway)?.fired;
    for (let copy = 0; place && copy < count; copy++) tokens.push(place);
  }
  return tokens;
}

/** A position does not say which non-interrupting events have fired, but a token on the path of one does. */
function firedEvents(tokens: readonly Place[], { sidePaths }: Places): Place[] {
  const occupied = tokens.map((place) => {
    const { join, element } = place;
    return (join && element.incoming[join.inputs.indexOf(place)]?.source) ?? element;
  });
  return [...new Set(tokens.flatMap(({ counters }) => counters))].filter(({ element: event, level }) => {
    const path = closure([event], nextOf);
    return level > 0 && occupied.some((element) => path.has(element) && sidePaths.levelOf(element) >= level);
  });
}

export async function buildNet(
  scope: Element,
  sketch: Sketch,
  outcomesOf: (child: Element) => readonly Outcome[] | undefined,
  standing: Standing | undefined,
  budget: Budget,
): Promise<Net> {
  const places = new Places(scope, sketch);
  const [origin, interrupted, merged] = [1, 2, 3].map(() =>
    places.create('flag', scope, { capacity: 1 }),
  ) as [Place, Place, Place];
  const moves = new Moves(scope, sketch, places, interrupted);
  if (standing) {
    const gives = standingTokens(standing, sketch, places, moves);
    const { behavior } = scope;
    const mayRepeat = isLoopBody(scope) && (behavior.kind !== 'multi-instance' || behavior.loop.sequential);
    if (mayRepeat && scope.start && !gives.includes(places.at(scope.start)))
      gives.push(places.at(scope.start));
    origin.moves = [{ gives: standing.interrupted ? [...gives, interrupted] : gives, steps: [] }];
  } else {
    origin.moves = startMoves(scope, places);
  }
  const triggers = moves.triggers();
  for (const place of places.unbuilt) {
    // The search then explores nothing, so it never sees a place that lacks its moves.
    if (budget.isSpent) break;
    const outcomes = outcomesOf(place.element);
    place.moves = outcomes ? moves.ofScope(place, outcomes) : moves.of(place);
    budget.spend(0, 8 * place.moves.length);
    if (budget.isTurnOver) await budget.pause();
  }
  if (standing)
    origin.moves = origin.moves.map(({ gives, steps }) => ({
      gives: [...gives, ...firedEvents(gives, places)],
      steps,
    }));
  const net = { origin, triggers, places: places.all, interrupted, merged };
  rankPlaces(net);
  markLastActs(net);
  return net;
}
