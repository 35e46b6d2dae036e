// The options of events. Each position has its own choice of triggers or results.
import type { ElementOptions, ExecutionEvent, Expression, Form, Job, Mappings, OneOf } from './options.js';

/** The kind of scope that a path is in. */
export type ScopeKind = 'process' | 'subProcess' | 'eventSubProcess' | 'transaction' | 'adHoc';

type Once = { date: string } | { duration: string };
export type Timer = OneOf<Once | { cycle: string }>;

interface Condition {
  condition: Expression;
  /** Writes to these make the condition be tested again. By default, those that it reads. */
  variableNames?: readonly string[];
  variableEvents?: readonly ('create' | 'update')[];
}

type Wait<When = Timer> =
  { timer: When } | { message: string; correlationKey: Expression } | { signal: string } | Condition;

/** For an error or escalation, `true` catches any code. */
type Interruption =
  ((Wait | { escalation: string | true }) & { interrupting?: boolean }) | { error: string | true };

type Result =
  | { message?: never }
  /** The engine sends nothing itself: a worker of `type` does. */
  | ({ message: string } & Job)
  | { signal: string }
  | { escalation: string }
  /** `true` for every completed activity of the scope, or the id of one. */
  | { compensate: string | true; waitForCompletion?: boolean };

export type EntryOptions = ElementOptions<'end'> & { outputs?: Mappings };
export type PassageOptions<On = ExecutionEvent> = ElementOptions<On> & {
  inputs?: Mappings;
  outputs?: Mappings;
};

export type StartOptions = EntryOptions &
  OneOf<{ form?: Form } | { timer: Timer } | { message: string } | { signal: string } | Condition>;

/** `Around` is the scope that holds the event sub-process. */
export type EventStartOptions<Around extends ScopeKind> = EntryOptions &
  OneOf<Interruption | (Around extends 'process' | 'eventSubProcess' ? never : { compensation: true })>;

export type BoundaryOptions<Extra = never> = EntryOptions & OneOf<Interruption | Extra>;
export type CatchOptions = PassageOptions & OneOf<Wait<OneOf<Once> & { cycle?: never }>>;
export type ThrowOptions = PassageOptions & OneOf<Result>;
export type LinkOptions = PassageOptions & { link: string };

export type EndOptions<Kind extends ScopeKind> = OneOf<
  | (PassageOptions &
      (Result | { terminate: true } | (Kind extends 'transaction' ? { cancel: true } : never)))
  | (PassageOptions<'start'> & { error: string })
>;

/** Every option of every event, as the code that writes them sees it. */
export interface AnyEventOptions extends PassageOptions, Partial<Job>, Partial<Condition> {
  form?: Form;
  timer?: Timer;
  message?: string;
  correlationKey?: Expression;
  signal?: string;
  error?: string | true;
  escalation?: string | true;
  compensation?: boolean;
  compensate?: string | true;
  waitForCompletion?: boolean;
  cancel?: boolean;
  terminate?: boolean;
  link?: string;
  interrupting?: boolean;
}
