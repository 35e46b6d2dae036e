// Suspending, resuming, terminating, retrying and skipping.
import type { ElementChoice, Variables } from '../../protocol/index.js';
import { fireSubscription, fireTimer } from '../elements/catch-events.js';
import { take } from '../elements/joins.js';
import { concludeIteration } from '../elements/loops.js';
import { chooseFlows } from '../elements/splits.js';
import { nextDueAt, type Refusal, retry } from '../instance-commands.js';
import { proceed } from '../lifecycle.js';
import { resultScopeOf } from '../mappings.js';
import type { Run } from '../run.js';
import { CalledProcess, type Incident, Subscription, SUSPENSION, Timer, type Token } from '../state.js';
import { isSuspended, isSuspendedByOperator, suspensionOf } from '../suspension.js';
import { activate, terminate } from '../tokens.js';
import { subtreeOf } from '../tree.js';
import { propagate } from '../variables.js';
import { cannot, chosenTokens, invalid, type Work } from './operate.js';

const KEYS_SHOWN_MAX = 5;

/** The rows of called processes say whether they are suspended. */
function refreshCalled(run: Run, tokens: readonly Token[]): void {
  for (const token of tokens)
    if (token instanceof CalledProcess) run.emit({ type: 'RowChanged', item: token.id });
}

export function planSuspension(run: Run, process: Token): Work {
  if (isSuspendedByOperator(process))
    throw cannot(`Process instance ${run.instance.keyOf(process.id)} is suspended already`);
  return () => {
    run.emit({ type: 'ProcessSuspended', token: process.id, cause: 'operator' });
    refreshCalled(run, subtreeOf(process).slice(1));
  };
}

/** Held messages and signals, and the timers that were due before the last of them, in the order of their times. */
function deliverHeld(run: Run, tokens: readonly Token[]): void {
  const triggers = tokens.flatMap((token) => token.triggers ?? []);
  const letters = triggers.flatMap((trigger) =>
    (trigger instanceof Subscription ? (trigger.held ?? []) : []).map(({ time }) => ({ time, trigger })),
  );
  const last = letters.reduce((latest, { time }) => Math.max(latest, time), -Infinity);
  const timers = triggers.flatMap((trigger) =>
    trigger instanceof Timer && trigger.dueAt < last ? { time: trigger.dueAt, trigger } : [],
  );
  for (const { trigger } of [...letters, ...timers].sort((a, b) => a.time - b.time)) {
    if (!run.instance.items.has(trigger.id)) continue;
    if (trigger instanceof Timer) fireTimer(run, trigger);
    else fireSubscription(run, trigger, trigger.held?.[0]?.values ?? {}, trigger.held?.[0]?.messageKey);
    run.allowItems(1);
    proceed(run);
  }
}

/** Lets everything in a process go on that nothing else still holds. */
export function wake(run: Run, process: Token): void {
  const tokens = subtreeOf(process).filter((token) => !isSuspended(run, token));
  for (const token of tokens) {
    const { id, parked, job } = token;
    if (job) run.watch(job);
    if (!parked) continue;
    run.emit({ type: 'StepsReleased', token: id });
    for (const step of parked) run.schedule(token, step);
    run.allowItems(1);
  }
  proceed(run);
  deliverHeld(run, tokens);
  run.wakeAt(nextDueAt(run.instance));
}

function lift(run: Run, process: Token, causes: readonly (keyof typeof SUSPENSION)[]): void {
  const tokens = subtreeOf(process);
  for (const token of tokens)
    for (const cause of causes)
      if (token.suspension & SUSPENSION[cause]) run.emit({ type: 'ProcessResumed', token: token.id, cause });
  refreshCalled(run, tokens);
  wake(run, process);
}

export function planResumption(run: Run, process: Token): Work {
  const key = run.instance.keyOf(process.id);
  if (process.parent && isSuspendedByOperator(process.parent))
    throw cannot(`Process instance ${key} is suspended through its caller: resume that`);
  if (!subtreeOf(process).some(({ suspension }) => suspension & SUSPENSION.operator)) {
    throw cannot(
      `Process instance ${key} is not suspended${suspensionOf(process) === 0 ? '' : ", but its process or its caller's is paused"}`,
    );
  }
  return () => lift(run, process, ['operator']);
}

/** Ends every kind of suspension, in a debugger's copy. */
export function resumeInstance(run: Run, process: Token): Refusal {
  lift(run, process, ['operator', 'pause']);
  return undefined;
}

/** Call when the pause of a process that may have held this instance is over. */
export function endPauses(run: Run): Refusal {
  const { instance, host } = run;
  if (instance.suspendedCount === 0) return undefined;
  const freed = subtreeOf(instance.root).filter(
    ({ suspension, definition }) => suspension & SUSPENSION.pause && !host.isPaused?.(definition),
  );
  for (const { id } of freed) run.emit({ type: 'ProcessResumed', token: id, cause: 'pause' });
  if (freed.length > 0) wake(run, instance.root);
  return undefined;
}

export function planTermination(run: Run, process: Token): Work {
  const { instance } = run;
  const { parent } = process;
  // After an asynchronous call, no call activity waits for it.
  if (parent && parent.process !== parent)
    throw cannot(`Process instance ${instance.keyOf(process.id)} was called: cancel ${instance.key} instead`);
  return () => {
    if (terminate(run, process) && parent) run.schedule(parent, 'settle');
  };
}

export function planRetry(run: Run, process: Token, isChosen: (incident: Incident) => boolean): Work {
  const incidents = subtreeOf(process).flatMap(({ incident }) =>
    incident && isChosen(incident) ? incident : [],
  );
  if (incidents.length === 0)
    throw cannot(
      `Process instance ${run.instance.keyOf(process.id)} has no incident that this would resolve`,
    );
  return () => {
    run.allowItems(incidents.length);
    for (const incident of incidents) retry(run, incident);
  };
}

function skip(run: Run, token: Token, variables: Variables): void {
  const { element } = token;
  const parent = token.parent as Token;
  propagate(run, resultScopeOf(token), variables);
  const flows = element.chooses ? chooseFlows(run, token) : element.outgoing;
  if (parent.loop && parent.element.start === element) concludeIteration(run, token, parent);
  terminate(run, token);
  for (const flow of flows) take(run, parent, flow);
  if (element.behavior.kind === 'link' && element.target) activate(run, parent, element.target);
  run.schedule(parent, 'settle');
}

function checkSkippable({ element, process }: Token): void {
  if (element === process.element)
    throw invalid('A process cannot be skipped: terminate it, or skip its call activity');
  if (element.type === 'EVENT_BASED_GATEWAY')
    throw invalid(`'${element.id}' has no one way out: move its token past one of its events instead`);
}

export function planSkip(run: Run, process: Token, choice: ElementChoice, variables: Variables): Work {
  const [token, ...others] = chosenTokens(run, process, choice);
  if (!token) throw cannot(`No token is at '${choice.elementId ?? ''}'`);
  if (others.length > 0) {
    const keys = [token, ...others]
      .slice(0, KEYS_SHOWN_MAX)
      .map(({ id, loop }) => run.instance.keyOf(id) + (loop ? ' (the whole loop)' : ''));
    throw cannot(
      `${others.length + 1} tokens are at '${token.element.id}': give the key of one, such as ${keys.join(', ')}`,
    );
  }
  checkSkippable(token);
  return () => skip(run, token, variables);
}

/** For a debugger, which keeps no record of who did what. */
export function skipElement(run: Run, token: Token, variables: Variables): Refusal {
  checkSkippable(token);
  skip(run, token, variables);
  proceed(run);
  return undefined;
}
