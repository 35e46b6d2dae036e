// The fold of events into state. It evaluates no expression, so recovery repeats no decision.
import type { Definition, Element, JobSettings } from '../model/index.js';
import type { Value } from '../protocol/index.js';
import type { Event } from './events.js';
import { Incident, type Instance, type Item, Job, Timer, Token } from './state.js';

export interface DefinitionLookup {
  /** Throws for a definition that is not loaded. */
  get(key: number): Definition;
}

/** What an event is about. */
export type SubjectOf<E extends Event> = E extends { incident: number }
  ? Incident
  : E extends { job: number }
    ? Job
    : E extends { timer: number }
      ? Timer
      : Token;

function find(instance: Instance, id: number): Item {
  const item = instance.items.get(id);
  if (!item) throw new Error(`An event of instance ${instance.key} refers to ${id}, which is not open`);
  return item;
}

function add<T extends Item>(instance: Instance, item: T): T {
  instance.items.set(item.id, item);
  instance.nextId = item.id + 1;
  return item;
}

export function jobSettingsOf({ behavior, id }: Element): JobSettings {
  if (behavior.kind !== 'job') throw new Error(`Element ${id} has no job`);
  return behavior.job;
}

function applyToJob(instance: Instance, event: Extract<Event, { job: number }>): Job {
  if (event.type === 'JobCreated') {
    const token = find(instance, event.token) as Token;
    const type = event.jobType ?? (jobSettingsOf(token.element).type as { value: string }).value;
    return (token.job = add(instance, new Job(event.job, token, type, event.retries)));
  }
  const job = find(instance, event.job) as Job;
  switch (event.type) {
    case 'JobLeased':
      job.state = 'leased';
      job.attempt++;
      job.holder = instance.holder;
      job.dueAt = instance.time + event.timeoutMs;
      break;
    case 'JobCompleted':
    case 'JobCanceled':
      job.state = 'ended';
      job.token.job = undefined;
      instance.items.delete(job.id);
      break;
    case 'JobLeaseChanged':
      job.dueAt = instance.time + event.timeoutMs;
      break;
    case 'JobTimedOut':
    case 'JobReleased':
    case 'JobResumed':
      job.state = 'ready';
      job.dueAt = undefined;
      break;
    case 'JobFailed':
      job.retries = event.retries;
      job.state = event.retries === 0 ? 'failed' : event.backoffMs > 0 ? 'backing-off' : 'ready';
      job.dueAt = job.state === 'backing-off' ? instance.time + event.backoffMs : undefined;
      break;
    case 'JobErrorThrown':
      job.state = 'failed';
      job.dueAt = undefined;
      break;
    case 'JobRetriesChanged':
      job.retries = event.retries;
      break;
  }
  return job;
}

function applyAny(instance: Instance, event: Event, definitions: DefinitionLookup): Item {
  switch (event.type) {
    case 'ElementActivated': {
      const scope = find(instance, event.scope) as Token;
      const element = scope.definition.process.elements[event.element] as Element;
      return add(instance, new Token(event.token, element, scope, scope.definition));
    }
    case 'ElementCompleted':
    case 'ElementTerminated': {
      const token = find(instance, event.token) as Token;
      token.end();
      instance.items.delete(token.id);
      if (!token.parent) instance.state = event.type === 'ElementCompleted' ? 'COMPLETED' : 'TERMINATED';
      return token;
    }
    case 'TimePassed':
      instance.time += event.byMs;
      return instance.root;
    case 'VariablesSet': {
      const scope = find(instance, event.scope) as Token;
      const variables = (scope.variables ??= new Map<string, Value>());
      const countBefore = variables.size;
      for (const name in event.values) variables.set(name, event.values[name] as Value);
      instance.nextId += variables.size - countBefore;
      return scope;
    }
    case 'InstanceStarted': {
      const definition = definitions.get(event.definition);
      instance.startTime = instance.time;
      instance.businessId = event.businessId;
      instance.tags = event.tags;
      return (instance.root = add(instance, new Token(0, definition.process.root, undefined, definition)));
    }
    case 'WorkerNamed':
      instance.worker = event.worker;
      instance.holder = event.holder;
      return instance.root;
    case 'KeyBlockTaken':
      (instance.blocks ??= []).push(event.block);
      return instance.root;
    case 'JoinReached': {
      const scope = find(instance, event.scope) as Token;
      const joins = (scope.joins ??= new Map<number, number>());
      joins.set(event.flow, (joins.get(event.flow) ?? 0) + 1);
      return scope;
    }
    case 'JoinPassed': {
      const scope = find(instance, event.scope) as Token;
      for (const { index } of (scope.definition.process.elements[event.element] as Element).incoming) {
        const waiting = scope.joins?.get(index) ?? 0;
        if (waiting > 1) scope.joins?.set(index, waiting - 1);
        else scope.joins?.delete(index);
      }
      if (scope.joins?.size === 0) scope.joins = undefined;
      return scope;
    }
    case 'TimerCreated': {
      const token = find(instance, event.token) as Token;
      const timer = add(instance, new Timer(event.timer, token, event.dueAt));
      (token.timers ??= []).push(timer);
      return timer;
    }
    case 'TimerFired':
    case 'TimerCanceled': {
      const timer = find(instance, event.timer) as Timer;
      const others = timer.token.timers?.filter((other) => other !== timer);
      timer.token.timers = others?.length ? others : undefined;
      instance.items.delete(timer.id);
      return timer;
    }
    case 'IncidentRaised': {
      const token = find(instance, event.token) as Token;
      const { incident: id, errorType, message, retry } = event;
      const jobId = retry === 'job' ? token.job?.id : undefined;
      instance.incidentCount++;
      return (token.incident = add(
        instance,
        new Incident(id, token, errorType, message, retry, jobId, instance.time),
      ));
    }
    case 'IncidentResolved': {
      const incident = find(instance, event.incident) as Incident;
      incident.resolutionTime = instance.time;
      incident.token.incident = undefined;
      instance.incidentCount--;
      instance.items.delete(incident.id);
      return incident;
    }
    default:
      return applyToJob(instance, event);
  }
}

export function apply<E extends Event>(
  instance: Instance,
  event: E,
  definitions: DefinitionLookup,
): SubjectOf<E> {
  return applyAny(instance, event, definitions) as SubjectOf<E>;
}

/** The definitions that must be loaded before these events can be applied. */
export function definitionKeysOf(events: readonly Event[]): number[] {
  return events.flatMap((event) => ('definition' in event ? [event.definition] : []));
}
