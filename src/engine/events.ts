// Facts about an instance. Its state is their fold, and they are its history.
// `token`, `scope`, `job`, `timer` and `incident` are ids within the instance; `element` and `flow` are indexes
// into the compiled process. An event happened at the time that the latest `TimePassed` led to.
import type { IncidentType, Variables } from '../protocol/index.js';
import { EventCodec } from './event-codec.js';
import type { Retry } from './state.js';

interface Fields {
  TimePassed: { byMs: number };
  InstanceStarted: { definition: number; businessId: string | undefined; tags: string[] | undefined };
  KeyBlockTaken: { block: number };
  /** Each name that is new to the scope takes the next id, which is the variable's key. */
  VariablesSet: { scope: number; values: Variables };

  ElementActivated: { token: number; scope: number; element: number; flow: number | undefined };
  ElementCompleted: { token: number };
  ElementTerminated: { token: number };
  JoinReached: { scope: number; flow: number };
  /** Takes one waiting token from each incoming flow that has one. */
  JoinPassed: { scope: number; element: number };

  /** `jobType` is left out when the model writes it out. */
  JobCreated: { job: number; token: number; retries: number; jobType: string | undefined };
  WorkerNamed: { worker: string; holder: string };
  JobLeased: { job: number; timeoutMs: number };
  JobLeaseChanged: { job: number; timeoutMs: number };
  JobTimedOut: { job: number };
  /** Given back unworked, at no cost in retries. */
  JobReleased: { job: number };
  JobFailed: { job: number; retries: number; backoffMs: number; message: string };
  JobErrorThrown: { job: number; code: string; message: string };
  /** Ready again, after a back-off or an incident. */
  JobResumed: { job: number };
  JobRetriesChanged: { job: number; retries: number };
  JobCompleted: { job: number };
  JobCanceled: { job: number };

  TimerCreated: { timer: number; token: number; dueAt: number };
  TimerFired: { timer: number };
  TimerCanceled: { timer: number };

  IncidentRaised: { incident: number; token: number; errorType: IncidentType; message: string; retry: Retry };
  IncidentResolved: { incident: number };
}

export type Event = { [Type in keyof Fields]: Readonly<{ type: Type } & Fields[Type]> }[keyof Fields];

/** The stored form: a code, then these fields. Neither may ever change; a new form takes a new code. */
export const EVENT_CODEC = new EventCodec<Event>({
  TimePassed: [1, 'byMs'],
  InstanceStarted: [2, 'definition', 'businessId', 'tags'],
  KeyBlockTaken: [3, 'block'],
  VariablesSet: [4, 'scope', 'values'],
  ElementActivated: [5, 'token', 'scope', 'element', 'flow'],
  ElementCompleted: [6, 'token'],
  ElementTerminated: [7, 'token'],
  JoinReached: [8, 'scope', 'flow'],
  JoinPassed: [9, 'scope', 'element'],
  JobCreated: [10, 'job', 'token', 'retries', 'jobType'],
  WorkerNamed: [11, 'worker', 'holder'],
  JobLeased: [12, 'job', 'timeoutMs'],
  JobLeaseChanged: [13, 'job', 'timeoutMs'],
  JobTimedOut: [14, 'job'],
  JobReleased: [15, 'job'],
  JobFailed: [16, 'job', 'retries', 'backoffMs', 'message'],
  JobErrorThrown: [17, 'job', 'code', 'message'],
  JobResumed: [18, 'job'],
  JobRetriesChanged: [19, 'job', 'retries'],
  JobCompleted: [20, 'job'],
  JobCanceled: [21, 'job'],
  TimerCreated: [22, 'timer', 'token', 'dueAt'],
  TimerFired: [23, 'timer'],
  TimerCanceled: [24, 'timer'],
  IncidentRaised: [25, 'incident', 'token', 'errorType', 'message', 'retry'],
  IncidentResolved: [26, 'incident'],
});
