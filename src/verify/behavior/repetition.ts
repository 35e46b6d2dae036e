// How a loop or an ad-hoc sub-process can end, given how one of its runs can.
import { constantOf, type Expression } from '../../feel/index.js';
import type { Element } from '../../model/index.js';
import type { Outcome, Step } from './net.js';
import { isLoopBody } from './structure.js';

const isAlways = (condition: Expression | undefined, value: boolean): boolean =>
  condition !== undefined && constantOf(condition) === value;

const completes = ({ ending }: Outcome): boolean => ending.kind === 'complete';

function neverEnding(culprit: Element, outcomes: readonly Outcome[]): Outcome[] {
  return outcomes.map((outcome) =>
    completes(outcome) ? { ...outcome, ending: { kind: 'hang', culprit } } : outcome,
  );
}

function mayBeEmpty({ behavior }: Element): boolean {
  if (behavior.kind === 'loop') return behavior.loop.testBefore || behavior.loop.countMax === 0;
  const input = behavior.kind === 'multi-instance' ? constantOf(behavior.loop.input) : undefined;
  return input === undefined || (Array.isArray(input) ? input.length : input) === 0;
}

export function repeated(scope: Element, once: readonly Outcome[], hasBegun: boolean): readonly Outcome[] {
  const { behavior, id } = scope;
  const last: Step = { action: 'complete', elementId: id };
  const skipped: Outcome = { ending: { kind: 'complete' }, escalations: [], steps: [last] };
  if (behavior.kind === 'ad-hoc') {
    const { job, completionCondition, cancelsRemaining } = behavior.adHoc;
    if (isAlways(completionCondition, false)) return neverEnding(scope, once);
    if (!job && !completionCondition) return once;
    const mayStop = job !== undefined || cancelsRemaining;
    const outcomes = once.filter(({ ending }) => !mayStop || ending.kind !== 'hang');
    if (mayStop && !outcomes.some(completes)) return [skipped, ...outcomes];
    return outcomes.map((outcome) =>
      completes(outcome) ? { ...outcome, steps: [...outcome.steps, last] } : outcome,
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
  const isNew = !once.some((outcome) => completes(outcome) && outcome.escalations.length === 0);
  return [...once, ...twice, ...(!hasBegun && isNew && mayBeEmpty(scope) ? [skipped] : [])];
}
