// What a finished search says about its scope: its faults, and the ways in which it can end.
import type { Element } from '../../model/index.js';
import { CHECK_LIMITS } from '../budget.js';
import { listOf } from '../findings.js';
import { closure, type Outcome, type Place, type Step } from './net.js';
import type { Search } from './search.js';
import { pathTo, type State } from './state-graph.js';
import { causesOf, stepsOf } from './steps.js';
import { isEventSubProcess, nextOf, previousOf } from './structure.js';

export interface Fault {
  readonly code: 'deadlock' | 'no-completion' | 'multi-merge' | 'unreachable';
  readonly element: Element;
  readonly message: string;
  /** From the beginning of the scope. Worked out only if they are shown. */
  readonly steps: () => readonly Step[];
}

const byDistance = (a: State, b: State): number => a.distance - b.distance;

function firstOfEach<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  const first = new Map<unknown, T>();
  for (const item of items) if (!first.has(keyOf(item))) first.set(keyOf(item), item);
  return [...first.values()];
}

export function deadlocksOf({ deadlocks }: Search): Fault[] {
  // An inclusive join waits only because of another one, and of the rest the earliest is to blame.
  const blamed = ({ marking }: State): Place | undefined =>
    marking.find(({ join }) => join && join.kind !== 'inclusive' && !marking.includes(join.fired)) ??
    marking.find(({ join }) => join);
  return firstOfEach(deadlocks.toSorted(byDistance), (state) => blamed(state)?.element).map((state) => {
    const { element, join } = blamed(state) as Place;
    const filled = new Set(state.marking);
    const empty = element.incoming.filter((_, index) => !filled.has(join?.inputs[index] as Place));
    const awaited = join?.kind === 'parallel' ? listOf(empty.map(({ id }) => id)) : 'more of its flows';
    const message = `The join '${element.id}' can wait for ever: it needs ${awaited}, and no token is left to come`;
    return { code: 'deadlock', element, message, steps: () => stepsOf(pathTo(state)) };
  });
}

/** The nearest element at or before the place where tokens come together or multiply. */
function mergeBefore(place: Place): Element {
  const { element, join } = place;
  const from = join ? (element.incoming[join.inputs.indexOf(place)]?.source ?? element) : element;
  const isPlain = (other: Element): boolean => previousOf(other).length === 1 && other.interrupts;
  return (
    [...closure([from], (other) => (isPlain(other) ? previousOf(other) : []))].find(
      (other) => !isPlain(other),
    ) ?? from
  );
}

export function mergesOf({ merges }: Search): Fault[] {
  const found = merges
    .toSorted((a, b) => byDistance(a.edge.from, b.edge.from))
    .map((merge) => ({ ...merge, element: mergeBefore(merge.place) }));
  return firstOfEach(found, ({ element }) => element).map(({ edge, place, element }) => ({
    code: 'multi-merge',
    element,
    message: element.interrupts
      ? `Two tokens can pass '${element.id}' without being joined, so what follows runs twice`
      : `'${element.id}' can fire again, and its path leads back into the main one, so what follows runs twice`,
    steps: () => stepsOf(causesOf([...pathTo(edge.from), edge], place)),
  }));
}

function culpritOf(trap: readonly State[]): Element {
  const { marking } = trap[0] as State;
  const hung = marking.find(({ culprit }) => culprit)?.culprit;
  const circling = trap.flatMap(({ edges }) =>
    edges.flatMap(({ place, move }) =>
      place.isLive && !move.stays && !isEventSubProcess(place.element) ? [place] : [],
    ),
  );
  const stopped = marking.find(({ isLive, moves }) => isLive && moves.length === 0);
  // A side path goes round only because the main one does.
  const [first] = circling.sort((a, b) => a.level - b.level || a.rank - b.rank);
  return hung ?? ((stopped ?? first ?? marking[0]) as Place).element;
}

export function outcomesOf(search: Search, nearestFirst: readonly State[]): Outcome[] {
  const ends = nearestFirst.flatMap((state) => (state.ending ? [{ state, ending: state.ending }] : []));
  const hangs = search.traps
    .map((trap) => ({
      state: trap.reduce((a, b) => (b.distance < a.distance ? b : a)),
      ending: { kind: 'hang', culprit: culpritOf(trap) } as const,
    }))
    .sort((a, b) => byDistance(a.state, b.state));
  const escalationsIn = ({ marking }: State): Element[] =>
    marking.flatMap(({ kind, element }) => (kind === 'escalated' ? [element] : []));
  const keyOf = (elements: Element[]): string => elements.map(({ index }) => index).join();
  const all = [
    ...firstOfEach(ends, ({ state, ending }) =>
      ending.kind === 'abandoned' ? keyOf(escalationsIn(state)) : state,
    ),
    ...firstOfEach(hangs, ({ state, ending }) => keyOf([ending.culprit, ...escalationsIn(state)])),
  ];
  if (all.length > CHECK_LIMITS.outcomesMax) search.isComplete = false;
  const outcomes = all.slice(0, CHECK_LIMITS.outcomesMax).map(({ state, ending }): Outcome => ({
    ending,
    escalations: escalationsIn(state),
    steps: stepsOf(pathTo(state)),
  }));
  if (!search.isComplete) outcomes.push({ ending: { kind: 'abandoned' }, escalations: [], steps: [] });
  const isOrdinary = ({ ending }: Outcome): number => Number(ending.kind === 'complete');
  return outcomes.sort((a, b) => isOrdinary(b) - isOrdinary(a));
}

export function hangsOf(outcomes: readonly Outcome[]): Fault[] {
  const faults = outcomes.flatMap(({ ending, steps }): Fault[] => {
    if (ending.kind !== 'hang') return [];
    const message = `A run can come to '${ending.culprit.id}' and never end: no way leads from there to an end`;
    return [{ code: 'no-completion', element: ending.culprit, message, steps: () => steps }];
  });
  return firstOfEach(faults, ({ element }) => element);
}

/** One fault for each part that no token comes to, at the element where it begins. */
export function unreachableIn(
  scope: Element,
  reached: ReadonlySet<Element>,
  stepsTo: (element: Element) => readonly Step[],
): Fault[] {
  const dead = new Set(scope.children.filter((child) => !reached.has(child)));
  const isFirst = (element: Element): boolean => !previousOf(element).some((other) => dead.has(other));
  const isAttached = ({ trigger }: Element): boolean => trigger?.kind === 'compensation';
  const candidates = [...dead].filter((element) => !isAttached(element));
  const faults: Fault[] = [];
  for (const element of [...candidates.filter(isFirst), ...candidates]) {
    if (!dead.has(element)) continue;
    const part = closure([element], (other) => nextOf(other).filter((next) => dead.has(next)));
    for (const other of part) dead.delete(other);
    const before = previousOf(element).find((other) => reached.has(other));
    const start = isEventSubProcess(element) ? element.start : element;
    let reason = before ? `none goes there from '${before.id}'` : 'no path from a start leads there';
    if (['error', 'escalation', 'cancel'].includes(start?.trigger?.kind ?? ''))
      reason = 'nothing throws what it catches';
    const after = [...part].slice(1).map(({ id }) => id);
    const rest = after.length > 0 ? `. The same goes for ${listOf(after)}` : '';
    const message = `No token can reach '${element.id}': ${reason}${rest}`;
    faults.push({ code: 'unreachable', element, message, steps: () => (before ? stepsTo(before) : []) });
  }
  return faults;
}
