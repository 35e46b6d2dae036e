// Commands on an instance as a whole. One that is refused returns the reason, having emitted nothing.
import type { Definition } from '../model/index.js';
import { TidemillError, type Variables } from '../protocol/index.js';
import { complete, proceed, terminate } from './lifecycle.js';
import type { Run } from './run.js';
import { type Incident, type Instance, Job, Timer, type Token } from './state.js';
import { propagate, setLocal } from './variables.js';

export type Refusal = TidemillError | undefined;

export interface Start {
  readonly definition: Definition;
  readonly variables: Variables;
  readonly businessId?: string | undefined;
  readonly tags?: string[] | undefined;
}

export function startInstance(run: Run, { definition, variables, businessId, tags }: Start): Refusal {
  const root = run.emit({ type: 'InstanceStarted', definition: definition.key, businessId, tags });
  setLocal(run, root, variables);
  run.agenda.push(root);
  proceed(run);
  return undefined;
}

export function cancelInstance(run: Run, token: Token): Refusal {
  if (token.parent) {
    return new TidemillError(
      'NOT_FOUND',
      `${run.instance.keyOf(token.id)} is not the key of a process instance`,
    );
  }
  terminate(run, token);
  return undefined;
}

export function setVariables(run: Run, token: Token, variables: Variables, local: boolean): Refusal {
  if (local) setLocal(run, token, variables);
  else propagate(run, token, variables);
  return undefined;
}

/** Tries the failed step again, so a cause that is still there raises a new incident. */
export function resolveIncident(run: Run, { id, token, retry }: Incident): Refusal {
  run.emit({ type: 'IncidentResolved', incident: id });
  if (retry === 'activate') {
    run.agenda.push(token);
  } else if (retry === 'complete') {
    complete(run, token);
  } else if (token.job) {
    if (token.job.retries === 0) run.emit({ type: 'JobRetriesChanged', job: token.job.id, retries: 1 });
    run.watch(run.emit({ type: 'JobResumed', job: token.job.id }));
  }
  proceed(run);
  return undefined;
}

function timedItems(instance: Instance): (Job | Timer)[] {
  const timed: (Job | Timer)[] = [];
  for (const item of instance.items.values()) {
    if (item instanceof Timer || (item instanceof Job && item.dueAt !== undefined)) timed.push(item);
  }
  return timed;
}

/** The earliest timer, lease end or back-off end, or Infinity. */
export function nextDueAt(instance: Instance): number {
  return timedItems(instance).reduce((earliest, { dueAt }) => Math.min(earliest, dueAt as number), Infinity);
}

/** Fires what is due, earliest first. A timer that this sets waits for the next call, even if it is due. */
export function passTime(run: Run): Refusal {
  const due = timedItems(run.instance).filter(({ dueAt }) => (dueAt as number) <= run.now);
  for (const item of due.sort((a, b) => (a.dueAt as number) - (b.dueAt as number))) {
    if (!run.instance.items.has(item.id)) continue;
    if (item instanceof Timer) {
      run.emit({ type: 'TimerFired', timer: item.id });
      complete(run, item.token);
    } else {
      run.watch(run.emit({ type: item.state === 'leased' ? 'JobTimedOut' : 'JobResumed', job: item.id }));
    }
  }
  proceed(run);
  run.wakeAt(nextDueAt(run.instance));
  return undefined;
}
