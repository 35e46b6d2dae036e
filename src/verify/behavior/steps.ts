// From a path through the states to the steps that a finding shows.
import type { Element } from '../../model/index.js';
import type { FindingStep } from '../../protocol/index.js';
import { closure, isFinal, type Place, type Step } from './net.js';
import type { Edge } from './state-graph.js';
import { isEventSubProcess } from './structure.js';

/** Leaves out the moves that the tokens in the place do not descend from. */
export function causesOf(path: readonly Edge[], goal: Place): readonly Edge[] {
  const needed = new Set([goal]);
  const kept: Edge[] = [];
  for (const edge of path.toReversed()) {
    const joins = edge.move.gives.flatMap(({ join }) => (join && needed.has(join.output) ? [join] : []));
    // Such a join also depends on the tokens that went elsewhere.
    if (joins.some(({ kind }) => kind !== 'parallel')) return path;
    const isCause =
      joins.length > 0 || isFinal(edge.move) || edge.move.gives.some((place) => needed.has(place));
    if (!isCause) continue;
    needed.add(edge.place);
    kept.push(edge);
  }
  return kept.reverse();
}

export function stepsOf(path: readonly Edge[]): Step[] {
  const steps: Step[] = [];
  // A split that was decided flow by flow is one step, at the time when the engine makes it.
  const open: { next: Place; flowIds: string[] }[] = [];
  for (const { place, move } of path) {
    for (const step of move.steps) steps.push(step);
    if (!move.chosen) continue;
    const index = open.findIndex(({ next }) => next === place);
    const flowIds = (index < 0 ? undefined : open.splice(index, 1)[0]?.flowIds) ?? [];
    if (index < 0) steps.push({ action: 'choose', elementId: place.element.id, flowIds });
    for (const { id } of move.chosen) flowIds.push(id);
    const next = move.gives.find(({ undecided }) => undecided);
    if (next) open.push({ next, flowIds });
  }
  // Where the path ends before a split is decided, the rest of its flows are not taken, if one has been.
  for (const { next, flowIds } of open) {
    const skips = closure([next], ({ moves }) =>
      moves.flatMap(({ chosen, gives }) => (chosen?.length === 0 ? gives : [])),
    );
    const last = [...skips].at(-1)?.moves.at(-1)?.chosen ?? [];
    for (const { id } of last) flowIds.push(id);
  }
  return steps;
}

function isWithin(element: Element | undefined, scope: Element | undefined): boolean {
  return element !== undefined && (element === scope || isWithin(element.scope, scope));
}

/** Puts in the steps that complete the compensation handlers which the run sets off. */
export function showSteps(
  steps: readonly Step[],
  completionOf: (handler: Element) => readonly Step[],
): FindingStep[] {
  const shown: FindingStep[] = [];
  let done: Element[] = [];
  const add = (step: Step): void => {
    if (!('element' in step)) {
      shown.push(step);
    } else if (step.action === 'done') {
      done.push(step.element);
    } else {
      const { target, scope } = step.element;
      const reach = target ?? (scope && isEventSubProcess(scope) ? scope.scope : scope);
      const undone = done.filter((activity) => isWithin(activity, reach));
      done = done.filter((activity) => !isWithin(activity, reach));
      for (const { compensationHandler } of undone.reverse())
        for (const inner of completionOf(compensationHandler as Element)) add(inner);
    }
  };
  for (const step of steps) add(step);
  return shown;
}
