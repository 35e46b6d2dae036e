// How a loop or an ad-hoc sub-process can end, given how one of its runs can.
import { constantOf, type Expression } from '../../feel/index.js';
import type { Element } from '../../model/index.js';
import type { Outcome } from './net.js';
import { isLoopBody } from './structure.js';

const isAlways = (condition: Expression | undefined, value: boolean): boolean =>
  condition !== undefined && constantOf(condition) === value;

const completes = ({ ending }: Outcome): boolean => ending.kind === 'complete';

function neverEnding(culprit: Element, outcomes: readonly Outcome[]): Outcome[] {
  return outcomes.map((outcome) =>
    completes(outcome) ? { ...outcome, ending: { kind: 'hang', culprit } } : outcome,
  );
}

export function repeated(scope: Element, once: readonly Outcome[], hasBegun: boolean): readonly Outcome[] {
  const { behavior, id } = scope;
  const skipped: Outcome = { ending: { kind: 'complete' }, escalations: [], steps: [] };
  if (behavior.kind === 'ad-hoc') {
    const { job, completionCondition, cancelsRemaining } = behavior.adHoc;
    if (isAlways(completionCondition, false)) return neverEnding(scope, once);
    if (!job && !completionCondition) return once;
    const mayStop = job !== undefined || cancelsRemaining;
    const outcomes = once.filter(({ ending }) => !mayStop || ending.kind !== 'hang');
    if (mayStop && !outcomes.some(completes)) outcomes.push(skipped);
    return outcomes.map((outcome) =>
      completes(outcome)
        ? { ...outcome, steps: [...outcome.steps, { action: 'complete', elementId: id }] }
        : outcome,
    );
  }
  if (!isLoopBody(scope)) return once;
  if (
    behavior.kind === 'loop' &&
    behavior.loop.countMax === Infinity &&
    isAlways(behavior.loop.condition, true)
  )
    return neverEnding(scope, once);
  const isSingle = behavior.kind === 'loop' && behavior.loop.countMax <= 1;
  const twice = once
    .filter((outcome) => !isSingle && completes(outcome) && outcome.escalations.length === 1)
    .map(({ ending, escalations, steps }) => ({
      ending,
      escalations: [...escalations, ...escalations],
      steps: [...steps, ...steps],
    }));
  const mayBeEmpty = !hasBegun && (behavior.kind !== 'loop' || behavior.loop.testBefore);
  const isNew = !once.some((outcome) => completes(outcome) && outcome.escalations.length === 0);
  return [...once, ...twice, ...(mayBeEmpty && isNew ? [skipped] : [])];
}
