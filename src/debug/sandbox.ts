// One instance of the real engine, cut off from the world. Every token is parked before its element, so the
// engine moves only when it is told to, and any earlier state is the fold of a shorter log.
import {
  apply,
  ByteWriter,
  deliverLetter,
  type Event,
  EVENT_CODEC,
  type Host,
  Instance,
  Job,
  type Letter,
  nextDueAt,
  type Refusal,
  releaseToken,
  Run,
  type Step,
  STEPS_PER_COMMAND_MAX,
  Token,
} from '../engine/index.js';
import type { Flow } from '../model/index.js';
import { PARTITION_COUNT_MAX } from '../protocol/index.js';
import type { DebugLimits } from './limits.js';
import type { Models } from './models.js';

type Broadcast = Extract<Letter, { kind: 'broadcast' }>;

/** All of a sandbox that its events do not say, and how many of those there are. */
export interface Position {
  readonly eventCount: number;
  readonly byteCount: number;
  readonly seed: number;
  /** Since the last wait, so that an endless loop gets the incident that it would get in production. */
  readonly stepCount: number;
  readonly stepsMax: number;
  /** Thrown, and delivered once every path waits, as in production. */
  readonly signals: readonly Broadcast[];
  /** How many of a finding's steps have been taken, and the later choices that an activity has made already. */
  readonly replayed: number;
  readonly chosen: readonly number[];
}

/** No `TidemillError`, which the engine would turn into an incident. */
export class SandboxFull extends Error {}

function isStop({ element, parent, section }: Token, step: Step): boolean {
  // A section is entered again when it has its locks.
  if (step === 'enter') return parent !== undefined && !section;
  // An event that another element waits for is never entered: its token begins by leaving.
  const { type, incoming } = element;
  return (
    step === 'leave' &&
    (type === 'BOUNDARY_EVENT' ||
      type === 'START_EVENT' ||
      incoming.some(({ source }) => source.type === 'EVENT_BASED_GATEWAY'))
  );
}

export function isStopped(token: Token): boolean {
  return token.parked?.some((step) => isStop(token, step)) ?? false;
}

export class Sandbox implements Host {
  instance: Instance;
  readonly events: Event[] = [];
  position: Position = {
    eventCount: 0,
    byteCount: 0,
    seed: Math.floor(Math.random() * 2 ** 32),
    stepCount: 0,
    stepsMax: STEPS_PER_COMMAND_MAX,
    signals: [],
    replayed: 0,
    chosen: [],
  };
  /** Overrides a token's conditions. */
  flowsOf: (token: Token) => readonly Flow[] | undefined = () => undefined;

  /** Tokens with parked steps, in the order of the engine's own agenda. */
  private readonly queue = new Set<Token>();
  private readonly jobs = new Set<Job>();
  /** Nothing is due before this. */
  private dueAt = 0;
  private byteCount = 0;
  private readonly scratch = new ByteWriter();

  /** Throws `SandboxFull` for a past that is too long. */
  constructor(
    id: number,
    past: readonly Event[],
    readonly definitions: Models,
    private readonly limits: DebugLimits,
  ) {
    this.instance = new Instance(id);
    for (const event of past) this.record(event);
    this.update({ eventCount: past.length, byteCount: this.byteCount });
    this.refold();
  }

  get now(): number {
    return this.instance.time;
  }

  record(event: Event): void {
    const { eventsMax, eventBytesMax } = this.limits;
    this.scratch.length = 0;
    // Also refuses a value that is too large to store, as production does.
    EVENT_CODEC.write(this.scratch, event);
    if (this.events.length >= eventsMax) throw new SandboxFull(`A session holds at most ${eventsMax} events`);
    if (this.byteCount + this.scratch.length > eventBytesMax)
      throw new SandboxFull(`A session holds at most ${eventBytesMax} bytes of events`);
    this.byteCount += this.scratch.length;
    this.events.push(event);
    // If it is parked again, it goes to the back.
    if (event.type === 'StepsReleased') this.queue.delete(this.instance.items.get(event.token) as Token);
  }

  takeKeyBlock(): number {
    const { id, blocks } = this.instance;
    return (blocks?.at(-1) ?? id) + (id < PARTITION_COUNT_MAX ? 1 : PARTITION_COUNT_MAX);
  }

  /** Seeded, so that a step which is taken again draws the same numbers. */
  random(): number {
    const seed = (Math.imul(this.position.seed, 1_664_525) + 1_013_904_223) >>> 0;
    this.update({ seed });
    return seed / 2 ** 32;
  }

  update(changes: Partial<Position>): void {
    this.position = { ...this.position, ...changes };
  }

  *queued(): Generator<Token, undefined> {
    for (const token of this.queue) {
      if (token.parked?.length && this.instance.items.has(token.id)) yield token;
      else this.queue.delete(token);
    }
  }

  /** Jobs that a worker could answer. Those that a worker of the original holds count too. */
  *openJobs(): Generator<Job, undefined> {
    for (const job of this.jobs) {
      if (job.state === 'ready' || job.state === 'leased') yield job;
      else this.jobs.delete(job);
    }
  }

  /** When the next timer or back-off ends, if that is by `time`. */
  dueBy(time: number): number | undefined {
    if (this.dueAt <= time) this.dueAt = nextDueAt(this.instance);
    return this.dueAt <= time && this.dueAt < Infinity ? Math.max(this.dueAt, this.now) : undefined;
  }

  /** A command from outside. It does not queue behind stopped tokens. Throws its refusal. */
  command(act: (run: Run) => Refusal, now = this.now): void {
    this.update({ stepCount: 0, stepsMax: STEPS_PER_COMMAND_MAX });
    this.perform(act, now, false);
  }

  /** `inTurn` keeps the order of production: what this step leads to comes after the steps that are parked. */
  release(token: Token, inTurn: boolean): void {
    const act = (run: Run): Refusal => {
      releaseToken(run, token);
      return undefined;
    };
    this.perform(act, this.now, inTurn);
  }

  /** All or nothing. Tokens and jobs from before a failure are stale. */
  atomically(change: () => void): void {
    const before = this.position;
    try {
      change();
    } catch (error) {
      this.restore(before);
      throw error;
    }
  }

  restore(position: Position): void {
    this.position = position;
    this.byteCount = position.byteCount;
    if (this.events.length === position.eventCount) return;
    this.events.length = position.eventCount;
    this.refold();
  }

  private perform(act: (run: Run) => Refusal, now: number, inTurn: boolean): void {
    const run = new Run(this.instance, now, this);
    run.stepCount = this.position.stepCount;
    run.stepsMax = this.position.stepsMax;
    run.probe = {
      holds: (token, step) => {
        // The process is held too, so that a replay can give it what its event sub-processes need.
        const holds =
          isStop(token, step) ||
          (step === 'enter' && !token.parent) ||
          (inTurn && !this.queued().next().done);
        if (holds) this.queue.add(token);
        return holds;
      },
      flowsOf: (token) => this.flowsOf(token),
    };
    const refusal = act(run);
    if (refusal) throw refusal;
    const signals: Broadcast[] = [];
    // Grows while it is read. Nobody competes for a lock, and subscriptions are found in the instance itself.
    for (const letter of run.letters ?? []) {
      if (letter.kind === 'broadcast') signals.push(letter);
      else if (letter.kind === 'acquire')
        deliverLetter(run, { kind: 'grant', tenant: letter.tenant, key: letter.key });
    }
    if (this.instance.time !== now) run.emit({ type: 'TimePassed', byMs: 0 });
    for (const job of run.readyJobs ?? []) this.jobs.add(job);
    this.dueAt = Math.min(this.dueAt, run.dueAt);
    const { stepCount, stepsMax } = run;
    this.update({ eventCount: this.events.length, byteCount: this.byteCount, stepCount, stepsMax });
    if (signals.length > 0) this.update({ signals: [...this.position.signals, ...signals] });
  }

  private refold(): void {
    const instance = (this.instance = new Instance(this.instance.id));
    this.queue.clear();
    this.jobs.clear();
    this.dueAt = 0;
    for (const event of this.events) {
      const subject: unknown = apply(instance, event, this.definitions);
      if (subject instanceof Job) this.jobs.add(subject);
      else if (!(subject instanceof Token)) continue;
      else if (subject.parked?.length) this.queue.add(subject);
      else this.queue.delete(subject);
    }
  }
}
