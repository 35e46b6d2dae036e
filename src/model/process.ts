// A compiled process: index-addressed tables and closures, shared by all of its instances.
import type { Expression } from '../feel/index.js';
import type { Schedule, TimerForm } from './schedule.js';

/** A setting that is either written out or an `=` expression. */
export type Setting<T> =
  { readonly value: T; readonly expression?: undefined } | { readonly expression: Expression };

export interface JobSettings {
  readonly type: Setting<string>;
  readonly retries: Setting<number>;
  readonly headers: Readonly<Record<string, string>>;
}

export interface TimerSettings {
  readonly form: TimerForm;
  readonly schedule: Setting<Schedule>;
}

/** What an element does between being activated and completing. */
export type Behavior =
  | { readonly kind: 'pass' }
  | { readonly kind: 'job'; readonly job: JobSettings }
  | { readonly kind: 'scope' }
  | { readonly kind: 'timer'; readonly timer: TimerSettings }
  | { readonly kind: 'exclusive' }
  | { readonly kind: 'parallel' };

export interface Flow {
  /** Its place among the process's flows in document order. Stored events refer to it. */
  readonly index: number;
  readonly id: string;
  readonly source: Element;
  readonly target: Element;
  readonly condition: Expression | undefined;
}

/** One shape for every kind of element keeps the engine's shared lifecycle monomorphic. */
export class Element {
  readonly incoming: Flow[] = [];
  readonly outgoing: Flow[] = [];
  readonly children: Element[] = [];
  behavior: Behavior = { kind: 'pass' };
  defaultFlow: Flow | undefined = undefined;
  /** A scope's start event without a trigger. */
  start: Element | undefined = undefined;

  constructor(
    /** Its place in document order, with the process at 0. Stored events refer to it. */
    readonly index: number,
    readonly id: string,
    readonly name: string | undefined,
    /** As Camunda's API names it, such as `SERVICE_TASK`. */
    readonly type: string,
    readonly scope: Element | undefined,
  ) {}
}

export interface Process {
  readonly id: string;
  readonly name: string | undefined;
  readonly versionTag: string | undefined;
  readonly root: Element;
  readonly elements: readonly Element[];
  readonly flows: readonly Flow[];
  /** The job types that are written out. */
  readonly jobTypes: ReadonlySet<string>;
}

/** A deployed version of a process. */
export interface Definition {
  readonly key: number;
  /** `key` as the API writes it. */
  readonly keyText: string;
  readonly tenant: string;
  readonly version: number;
  readonly process: Process;
}
