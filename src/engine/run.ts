import { KEYS_PER_BLOCK } from '../protocol/index.js';
import { apply, type DefinitionLookup, type SubjectOf } from './apply.js';
import type { Event } from './events.js';
import { Incident, type Instance, type Job, type Token } from './state.js';

/** All that the engine needs from outside. */
export interface Host {
  readonly definitions: DefinitionLookup;
  /** Keeps an event, before it is applied. If this throws, the event did not happen. */
  record(event: Event): void;
  takeKeyBlock(): number;
  random(): number;
}

/**
 * One command on one instance. Events are applied as they are emitted, and what the host must do about them
 * gathers here. The host acts on it only after the command has returned, and tells nobody before the commit.
 */
export class Run {
  /** Tokens that have been activated and have yet to begin. */
  readonly agenda: Token[] = [];
  readyJobs: Job[] | undefined = undefined;
  changedIncidents: Incident[] | undefined = undefined;
  /** The earliest timer, lease end or back-off end that this command set. */
  dueAt = Infinity;
  eventCount = 0;

  constructor(
    readonly instance: Instance,
    readonly now: number,
    readonly host: Host,
  ) {}

  emit<E extends Event>(event: E): SubjectOf<E> {
    const { instance, host } = this;
    if (this.eventCount++ === 0 && instance.time !== this.now) {
      this.emit({ type: 'TimePassed', byMs: this.now - instance.time });
    }
    host.record(event);
    const subject = apply(instance, event, host.definitions);
    if (subject instanceof Incident) (this.changedIncidents ??= []).push(subject);
    if (instance.nextId > KEYS_PER_BLOCK * (1 + (instance.blocks?.length ?? 0))) {
      this.emit({ type: 'KeyBlockTaken', block: host.takeKeyBlock() });
    }
    return subject;
  }

  /** Call after an event that may have made a job ready or given it a time. */
  watch(job: Job): void {
    if (job.state === 'ready') (this.readyJobs ??= []).push(job);
    else if (job.dueAt !== undefined) this.wakeAt(job.dueAt);
  }

  wakeAt(time: number): void {
    if (time < this.dueAt) this.dueAt = time;
  }
}
