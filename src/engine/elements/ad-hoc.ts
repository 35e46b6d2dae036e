// An ad-hoc sub-process: its elements run when the model, a worker or the API says so, each in a scope of its own.
import type { AdHocSettings, Element } from '../../model/index.js';
import { type ElementActivation, type JobDecision, TidemillError, type Value } from '../../protocol/index.js';
import { TokenContext } from '../expressions.js';
import type { Run } from '../run.js';
import type { Loop, Token } from '../state.js';
import { cancelJob, clearScope } from '../tokens.js';
import { setLocal } from '../variables.js';
import { createJob } from './jobs.js';
import { iterate } from './loops.js';

/** The elements that nothing else leads to. */
function choicesOf({ element }: Token): Element[] {
  return (element.start as Element).children.filter(
    ({ incoming, feeders, type, isForCompensation }) =>
      incoming.length + feeders.length === 0 && type !== 'BOUNDARY_EVENT' && !isForCompensation,
  );
}

export function refuseActivations(
  token: Token,
  activations: readonly ElementActivation[],
): TidemillError | undefined {
  const ids = choicesOf(token).map(({ id }) => id);
  const unknown = activations.find(({ elementId }) => !ids.includes(elementId));
  const message = `'${token.element.id}' has no element '${unknown?.elementId ?? ''}' to activate, only ${ids.join(', ')}`;
  return unknown && new TidemillError('INVALID_ARGUMENT', message);
}

export function activateChoices(run: Run, token: Token, activations: readonly ElementActivation[]): void {
  const choices = choicesOf(token);
  for (const { elementId, variables } of activations) {
    const scope = iterate(run, token, { ...variables });
    run.emit({
      type: 'PayloadHeld',
      token: scope.id,
      element: choices.find(({ id }) => id === elementId)?.index,
      values: {},
    });
  }
}

export function beginAdHoc(run: Run, token: Token, { job, activeElements }: AdHocSettings): void {
  const choices = choicesOf(token);
  const adHocSubProcessElements = choices.map(({ id, name, documentation, properties }) => ({
    elementId: id,
    elementName: name ?? null,
    documentation: documentation ?? null,
    properties: { ...properties },
  }));
  setLocal(run, token, { adHocSubProcessElements });
  const isChoice = (value: Value): boolean => choices.some(({ id }) => id === value);
  const expected = `a list of the ids ${choices.map(({ id }) => id).join(', ')}`;
  const toIds = (value: Value): string[] | undefined =>
    Array.isArray(value) && value.every(isChoice) ? (value as string[]) : undefined;
  const ids = activeElements
    ? new TokenContext(run, token).expect(activeElements, 'the list of active elements', expected, toIds)
    : [];
  if (job) createJob(run, token);
  run.emit({ type: 'LoopBegan', token: token.id, count: undefined, items: undefined });
  activateChoices(
    run,
    token,
    ids.map((elementId) => ({ elementId })),
  );
}

export function followDecision(run: Run, token: Token, decision: JobDecision): void {
  if (decision.isCancelRemainingInstances) clearScope(run, token);
  activateChoices(run, token, decision.activateElements ?? []);
  if (!decision.isCompletionConditionFulfilled) return;
  run.emit({ type: 'LoopStopped', token: token.id });
  run.schedule(token, 'settle');
}

/** Call when something in it has ended. Says whether it is done. */
export function settleAdHoc(
  run: Run,
  token: Token,
  { job, completionCondition, cancelsRemaining }: AdHocSettings,
): boolean {
  const { stopped, started } = token.loop as Loop;
  if (stopped || token.interrupted) return !token.lastChild;
  if (job) {
    // The worker gets a new job, with the variables as they are now.
    cancelJob(run, token);
    createJob(run, token);
    return false;
  }
  if (!completionCondition) return started > 0 && !token.lastChild;
  if (!new TokenContext(run, token).condition(completionCondition, 'the completion condition')) return false;
  run.emit({ type: 'LoopStopped', token: token.id });
  if (cancelsRemaining) clearScope(run, token);
  return !token.lastChild;
}
