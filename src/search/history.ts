// An instance's events for people to read: ids and keys in place of indexes, and no bookkeeping.
import type { Incident, Job } from '../engine/index.js';
import type { Flow } from '../model/index.js';
import type { HistoryEntry, Variables } from '../protocol/index.js';
import { isoDate, type Replay, type Step, tokenOf } from './replay.js';

/** Undefined for an event that says nothing about the process. */
function detailsOf({ instance }: Replay, step: Step, attempts: Map<number, number>): Variables | undefined {
  const { event, subject, time, worker } = step;
  const { element, definition } = tokenOf(subject);
  const { elements, flows } = definition.process;
  switch (event.type) {
    case 'TimePassed':
    case 'KeyBlockTaken':
    case 'WorkerNamed':
      return undefined;
    case 'InstanceStarted':
      return {
        processDefinitionKey: definition.keyText,
        processDefinitionVersion: definition.version,
        businessId: event.businessId ?? null,
        tags: [...(event.tags ?? [])],
      };
    case 'VariablesSet':
      return { variables: event.values };
    case 'ElementActivated':
      return {
        elementType: element.type,
        scopeKey: instance.keyOf(event.scope),
        flowId: event.flow === undefined ? null : (flows[event.flow] as Flow).id,
      };
    case 'ElementCompleted':
    case 'ElementTerminated':
      return { elementType: element.type };
    case 'JoinReached': {
      const { id, target } = flows[event.flow] as Flow;
      return { gatewayId: target.id, flowId: id };
    }
    case 'JoinPassed':
      return { gatewayId: elements[event.element]?.id ?? null };
    case 'JobCreated':
      return {
        jobType: (subject as Job).type,
        retries: event.retries,
        elementInstanceKey: instance.keyOf(event.token),
      };
    case 'JobLeased': {
      const attempt = (attempts.get(event.job) ?? 0) + 1;
      attempts.set(event.job, attempt);
      return { worker, attempt, deadline: isoDate(time + event.timeoutMs) };
    }
    case 'JobLeaseChanged':
      return { deadline: isoDate(time + event.timeoutMs) };
    case 'JobFailed':
      return { retries: event.retries, backoffMs: event.backoffMs, errorMessage: event.message };
    case 'JobErrorThrown':
      return { errorCode: event.code, errorMessage: event.message };
    case 'JobRetriesChanged':
      return { retries: event.retries };
    case 'TimerCreated':
      return { dueDate: isoDate(event.dueAt) };
    case 'IncidentRaised': {
      const { jobId } = subject as Incident;
      const jobKey = jobId === undefined ? null : instance.keyOf(jobId);
      return { errorType: event.errorType, errorMessage: event.message, jobKey };
    }
    case 'JobTimedOut':
    case 'JobReleased':
    case 'JobResumed':
    case 'JobCompleted':
    case 'JobCanceled':
    case 'TimerFired':
    case 'TimerCanceled':
    case 'IncidentResolved':
      return {};
  }
}

export function historyOf(replay: Replay): HistoryEntry[] {
  const attempts = new Map<number, number>();
  return replay.steps.flatMap((step) => {
    const details = detailsOf(replay, step, attempts);
    if (!details) return [];
    const { event, subject, time } = step;
    const key = replay.instance.keyOf(subject.id);
    return [{ type: event.type, time: isoDate(time), key, elementId: tokenOf(subject).element.id, details }];
  });
}
