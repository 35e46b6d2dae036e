// The way of every token: it is activated, begins its behaviour, may wait, and completes or is terminated.
import type { Element, Flow } from '../model/index.js';
import { chooseFlow } from './elements/exclusive-gateway.js';
import { createJob } from './elements/job-task.js';
import { reachParallelJoin } from './elements/parallel-gateway.js';
import { startTimer } from './elements/timer-event.js';
import { Fault, raiseIncident } from './fault.js';
import type { Run } from './run.js';
import type { Retry, Token } from './state.js';

/** Elements that one command may begin before it is taken for an endless loop. */
export const STEPS_PER_COMMAND_MAX = 10_000;

export function activate(run: Run, scope: Token, element: Element, flow?: Flow): Token {
  const token = run.emit({
    type: 'ElementActivated',
    token: run.instance.nextId,
    scope: scope.id,
    element: element.index,
    flow: flow?.index,
  });
  run.agenda.push(token);
  return token;
}

function take(run: Run, scope: Token, flow: Flow): void {
  const { target } = flow;
  if (target.incoming.length < 2 || target.behavior.kind !== 'parallel') activate(run, scope, target, flow);
  else if (reachParallelJoin(run, scope, flow)) activate(run, scope, target);
}

function stop(run: Run, token: Token, error: unknown, retry: Retry): void {
  if (!(error instanceof Fault)) throw error;
  raiseIncident(run, token, error, retry);
}

/** Tokens at a join with nothing else left in their scope would wait for ever. */
function reportDeadlock(run: Run, scope: Token, joins: Map<number, number>): void {
  const { flows } = scope.definition.process;
  const gateways = new Set([...joins.keys()].map((index) => (flows[index] as Flow).target));
  const waits = [...gateways].map(({ id, incoming }) => {
    const missing = incoming.filter(({ index }) => !joins.has(index)).map((flow) => `'${flow.id}'`);
    return `the join '${id}' waits for ${missing.join(' and ')}`;
  });
  const message = `'${scope.element.id}' cannot finish: ${waits.join(', and ')}, but no token is left to come`;
  raiseIncident(run, scope, new Fault('UNKNOWN', message), 'complete');
}

export function complete(run: Run, token: Token): void {
  const { element, parent } = token;
  if (token.joins) return reportDeadlock(run, token, token.joins);
  let flows: readonly Flow[] = element.outgoing;
  try {
    if (element.behavior.kind === 'exclusive') flows = chooseFlow(run, token);
  } catch (error) {
    return stop(run, token, error, 'complete');
  }
  run.emit({ type: 'ElementCompleted', token: token.id });
  if (!parent) return;
  for (const flow of flows) take(run, parent, flow);
  if (!parent.lastChild) complete(run, parent);
}

function begin(run: Run, token: Token): void {
  const { behavior, start } = token.element;
  try {
    switch (behavior.kind) {
      case 'job':
        return createJob(run, token, behavior.job);
      case 'timer':
        return startTimer(run, token, behavior.timer);
      case 'scope':
        activate(run, token, start as Element);
        return;
      case 'pass':
      case 'exclusive':
      case 'parallel':
        return complete(run, token);
    }
  } catch (error) {
    stop(run, token, error, 'activate');
  }
}

export function terminate(run: Run, token: Token): void {
  for (const child of token.children()) terminate(run, child);
  if (token.incident) run.emit({ type: 'IncidentResolved', incident: token.incident.id });
  if (token.job) run.emit({ type: 'JobCanceled', job: token.job.id });
  for (const timer of token.timers ?? []) run.emit({ type: 'TimerCanceled', timer: timer.id });
  run.emit({ type: 'ElementTerminated', token: token.id });
}

/** Goes on until every path waits. Paths take turns, as they do in Camunda. */
export function proceed(run: Run): void {
  const { agenda } = run;
  for (let step = 0; step < agenda.length; step++) {
    const token = agenda[step] as Token;
    if (token.ended) continue;
    if (step < STEPS_PER_COMMAND_MAX) {
      begin(run, token);
    } else {
      const message = `Stopped at '${token.element.id}' after ${STEPS_PER_COMMAND_MAX} steps without a wait: the model seems to loop for ever`;
      raiseIncident(run, token, new Fault('UNKNOWN', message), 'activate');
    }
  }
}
