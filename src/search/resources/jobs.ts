import { Job, jobSettingsOf } from '../../engine/index.js';
import type { JobRecord } from '../../protocol/index.js';
import type { Filter } from '../filter.js';
import { definitionFields, isoDate, type Replay, type Step } from '../replay.js';
import { type Searchable, searchable } from '../searchable.js';

/** The states in which a job can outlast its instance. */
const LASTING_STATES = ['COMPLETED', 'CANCELED', 'ERROR_THROWN'];
/** Camunda's clients may also ask for `MIGRATED`, which no job here has. */
const STATES = ['CREATED', 'FAILED', 'RETRIES_UPDATED', 'TIMED_OUT', 'MIGRATED', ...LASTING_STATES];

function newRecord({ instance, owner }: Replay, { id, type, token }: Job, time: string): JobRecord {
  return {
    jobKey: instance.keyOf(id),
    ...owner,
    ...definitionFields(token.definition),
    type,
    state: 'CREATED',
    kind: 'BPMN_ELEMENT',
    listenerEventType: 'UNSPECIFIED',
    elementId: token.element.id,
    elementInstanceKey: instance.keyOf(token.id),
    customHeaders: { ...jobSettingsOf(token.element).headers },
    retries: 0,
    worker: '',
    deadline: null,
    creationTime: time,
    lastUpdateTime: time,
    endTime: null,
    errorCode: null,
    errorMessage: null,
    hasFailedWithRetriesLeft: false,
    isDenied: null,
    deniedReason: null,
  };
}

/** As in Camunda, the state is the last thing that befell the job, and being handed out is not one. */
function changesOf({ event, time, worker }: Step): Partial<JobRecord> {
  switch (event.type) {
    case 'JobCreated':
      return { retries: event.retries };
    case 'JobLeased':
      return { worker, deadline: isoDate(time + event.timeoutMs) };
    case 'JobLeaseChanged':
      return { deadline: isoDate(time + event.timeoutMs) };
    case 'JobReleased':
      return { deadline: null };
    case 'JobTimedOut':
      return { state: 'TIMED_OUT', deadline: null };
    case 'JobFailed': {
      const { retries, message: errorMessage } = event;
      return {
        state: 'FAILED',
        deadline: null,
        retries,
        errorMessage,
        hasFailedWithRetriesLeft: retries > 0,
      };
    }
    case 'JobErrorThrown':
      return { state: 'ERROR_THROWN', deadline: null, errorCode: event.code, errorMessage: event.message };
    case 'JobRetriesChanged':
      return { state: 'RETRIES_UPDATED', retries: event.retries };
    case 'JobCompleted':
      return { state: 'COMPLETED', endTime: isoDate(time), hasFailedWithRetriesLeft: false };
    case 'JobCanceled':
      return { state: 'CANCELED', endTime: isoDate(time), hasFailedWithRetriesLeft: false };
    default:
      return {};
  }
}

function jobsOf(replay: Replay): JobRecord[] {
  const records = new Map<Job, JobRecord>();
  for (const step of replay.steps) {
    const { subject } = step;
    if (!(subject instanceof Job)) continue;
    const lastUpdateTime = isoDate(step.time);
    const record = records.get(subject) ?? newRecord(replay, subject, lastUpdateTime);
    records.set(subject, Object.assign(record, changesOf(step), { lastUpdateTime }));
  }
  return [...records.values()];
}

function needsActive({ conditions }: Filter): boolean {
  return conditions.some(
    ({ name, accepts }) =>
      (name === 'state' && !LASTING_STATES.some(accepts)) ||
      (name === 'hasFailedWithRetriesLeft' && !accepts(false)),
  );
}

export const JOBS: Searchable<JobRecord> = searchable<JobRecord>({
  noun: 'job',
  key: 'jobKey',
  age: ['processInstanceKey', 'jobKey'],
  fields: {
    jobKey: { kind: 'key', locates: true },
    processInstanceKey: { kind: 'key', locates: true, ofInstance: true },
    rootProcessInstanceKey: { kind: 'key', ofInstance: true },
    tenantId: { kind: 'text', ofInstance: true },
    processDefinitionId: { kind: 'text', ofInstance: true },
    processDefinitionKey: { kind: 'key', ofInstance: true },
    type: { kind: 'text' },
    state: { kind: 'text', values: STATES },
    kind: { kind: 'text' },
    listenerEventType: { kind: 'text' },
    elementId: { kind: 'text' },
    elementInstanceKey: { kind: 'key', locates: true },
    customHeaders: { kind: 'headers' },
    retries: { kind: 'integer' },
    worker: { kind: 'text' },
    deadline: { kind: 'date', nullable: true },
    creationTime: { kind: 'date' },
    lastUpdateTime: { kind: 'date' },
    endTime: { kind: 'date', nullable: true },
    errorCode: { kind: 'text', nullable: true },
    errorMessage: { kind: 'text', nullable: true },
    hasFailedWithRetriesLeft: { kind: 'flag' },
    isDenied: { kind: 'flag', nullable: true },
    deniedReason: { kind: 'text', nullable: true },
  },
  itemsOf: jobsOf,
  needsActive,
});
