// Commands on a job. One that is refused returns the reason, having emitted nothing.
import { type ActivatedJob, storableText, TidemillError, type Variables } from '../protocol/index.js';
import { jobSettingsOf } from './apply.js';
import { Fault, raiseIncident } from './fault.js';
import type { Refusal } from './instance-commands.js';
import { complete, proceed } from './lifecycle.js';
import type { Run } from './run.js';
import type { Instance, Job } from './state.js';
import { propagate, setLocal, visibleVariables } from './variables.js';

export interface Lease {
  readonly worker: string;
  /** The client, which gives back the jobs that it does not hold when it reconnects. '' for none. */
  readonly holder: string;
  readonly timeoutMs: number;
}

export interface JobFailure {
  /** Tidemill's client says which hand-out failed. REST workers cannot. */
  readonly attempt?: number | undefined;
  readonly retries: number;
  readonly backoffMs: number;
  readonly message: string;
  readonly variables?: Variables | undefined;
}

export interface JobError {
  readonly attempt?: number | undefined;
  readonly code: string;
  readonly message: string;
  readonly variables?: Variables | undefined;
}

export interface JobChanges {
  readonly retries?: number | undefined;
  readonly timeoutMs?: number | undefined;
}

function refuse(run: Run, job: Job, action: string, reason: string): TidemillError {
  return new TidemillError('INVALID_STATE', `Job ${run.instance.keyOf(job.id)} cannot ${action}: ${reason}`);
}

function refuseUnlessOpen(run: Run, job: Job, action: string): Refusal {
  if (job.state === 'failed') return refuse(run, job, action, 'it has an incident');
  if (job.state === 'backing-off') return refuse(run, job, action, 'it has failed and waits to be retried');
  return undefined;
}

/** A failure counts only from the attempt that holds the lease, so one that is sent twice costs one retry. */
function refuseUnlessHeld(run: Run, job: Job, attempt: number | undefined, action: string): Refusal {
  if (attempt === undefined) return refuseUnlessOpen(run, job, action);
  if (job.state === 'leased' && job.attempt === attempt) return undefined;
  return refuse(run, job, action, `the lease of attempt ${attempt} has ended`);
}

export function leaseJob(run: Run, job: Job, { worker, holder, timeoutMs }: Lease): Refusal {
  if (run.instance.worker !== worker || run.instance.holder !== holder)
    run.emit({ type: 'WorkerNamed', worker, holder });
  run.watch(run.emit({ type: 'JobLeased', job: job.id, timeoutMs }));
  return undefined;
}

/** A job as its worker gets it. The variables' values are shared with the instance. */
export function describeJob(instance: Instance, job: Job, fetchVariables?: readonly string[]): ActivatedJob {
  const { token } = job;
  const { definition } = token;
  return {
    key: instance.keyOf(job.id),
    type: job.type,
    attempt: job.attempt,
    retries: job.retries,
    deadline: job.dueAt ?? 0,
    variables: visibleVariables(token, fetchVariables),
    customHeaders: jobSettingsOf(token.element).headers,
    elementId: token.element.id,
    elementInstanceKey: instance.keyOf(token.id),
    processInstanceKey: instance.key,
    processDefinitionId: definition.process.id,
    processDefinitionKey: definition.keyText,
    processDefinitionVersion: definition.version,
    tenantId: definition.tenant,
  };
}

/** The first result wins, even from an attempt that timed out: a slow job would otherwise never finish. */
export function completeJob(run: Run, job: Job, variables: Variables): Refusal {
  const refusal = refuseUnlessOpen(run, job, 'be completed');
  if (refusal) return refusal;
  run.emit({ type: 'JobCompleted', job: job.id });
  propagate(run, job.token, variables);
  complete(run, job.token);
  proceed(run);
  return undefined;
}

export function failJob(run: Run, job: Job, failure: JobFailure): Refusal {
  const refusal = refuseUnlessHeld(run, job, failure.attempt, 'be failed');
  if (refusal) return refusal;
  const retries = Math.max(0, failure.retries);
  const message = storableText(failure.message);
  run.watch(run.emit({ type: 'JobFailed', job: job.id, retries, backoffMs: failure.backoffMs, message }));
  if (failure.variables) setLocal(run, job.token, failure.variables);
  if (retries === 0)
    raiseIncident(run, job.token, new Fault('JOB_NO_RETRIES', message || 'No retries left'), 'job');
  return undefined;
}

export function throwJobError(run: Run, job: Job, { attempt, code, message }: JobError): Refusal {
  const refusal = refuseUnlessHeld(run, job, attempt, 'throw an error');
  if (refusal) return refusal;
  run.emit({ type: 'JobErrorThrown', job: job.id, code, message: storableText(message) });
  const text = `Nothing catches the error '${code}' thrown at '${job.token.element.id}'${message && `: ${message}`}`;
  raiseIncident(run, job.token, new Fault('UNHANDLED_ERROR_EVENT', text), 'job');
  return undefined;
}

export function releaseJob(run: Run, job: Job, attempt: number): Refusal {
  const refusal = refuseUnlessHeld(run, job, attempt, 'be given back');
  if (!refusal) run.watch(run.emit({ type: 'JobReleased', job: job.id }));
  return refusal;
}

export function updateJob(run: Run, job: Job, { retries, timeoutMs }: JobChanges): Refusal {
  if (timeoutMs !== undefined) {
    if (job.state !== 'leased') return refuse(run, job, 'get a new time-out', 'no worker holds it');
    run.watch(run.emit({ type: 'JobLeaseChanged', job: job.id, timeoutMs }));
  }
  if (retries !== undefined) run.emit({ type: 'JobRetriesChanged', job: job.id, retries });
  return undefined;
}
