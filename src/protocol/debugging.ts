// A debugging session: what it starts from, what it can be told, and what it shows.
import type { Resource } from './definitions.js';
import type { ElementActivation, HistoryEntry, JobDecision, Wait } from './resources.js';
import type { Value, Variables } from './values.js';
import type { FindingStep } from './verification.js';

export interface Breakpoint {
  elementId: string;
  /** Where a called process has an element with the same id. */
  processId?: string | undefined;
  /** FEEL, on the variables that the token sees. */
  condition?: string | undefined;
}

/** The answer to every job of a type. It completes them, unless it has `errorCode` or `failure`. */
export interface JobMock<Values = Variables> {
  /** `*` stands for each type that has no mock of its own. */
  jobType: string;
  variables?: Values | undefined;
  errorCode?: string | undefined;
  /** The message of a failure, which costs one retry. */
  failure?: string | undefined;
}

/** A list that is given replaces the one before. */
export interface DebugSettings<Values = Variables> {
  breakpoints?: Breakpoint[] | undefined;
  /** FEEL expressions. */
  watches?: string[] | undefined;
  mocks?: JobMock<Values>[] | undefined;
}

export interface DebugSource<Values = Variables, File = Resource> extends DebugSettings<Values> {
  /** Files that are not deployed. They hide the deployed processes, decisions and forms with the same ids. */
  resources?: File[] | undefined;
  /** Default the first process in `resources`. */
  processId?: string | undefined;
  /** A deployed version of `processId`. Default the latest. */
  version?: number | undefined;
  processDefinitionKey?: string | undefined;
  /** Copies this instance, or the one that called it. */
  instanceKey?: string | undefined;
  variables?: Values | undefined;
  /** Starts as if this event's trigger had fired. */
  startEventId?: string | undefined;
  /** A finding's steps, to replay. */
  steps?: FindingStep[] | undefined;
  /** Where the clock stands, as an ISO 8601 date and time. Default the present. */
  now?: string | undefined;
}

/** `at` is a key from the view, an element's id or a job's type. It may be left out where there is no choice. */
export type DebugCommand<Values = Variables> =
  | { kind: 'run' }
  | { kind: 'pause' }
  | { kind: 'step'; at?: string | undefined }
  | { kind: 'back'; count?: number | undefined }
  | { kind: 'replay'; count?: number | undefined }
  | ({ kind: 'configure' } & DebugSettings<Values>)
  | DebugInput<Values>;

/** What the world outside would do to an instance. */
export type DebugInput<Values = Variables> =
  /** Milliseconds or an ISO 8601 duration. Default to the next timer. */
  | { kind: 'advanceClock'; by?: number | string | undefined }
  | { kind: 'activate'; at?: string | undefined; elements: ElementActivation[] }
  | ({ variables?: Values | undefined } & (
      | { kind: 'sendMessage'; name: string; correlationKey?: string | undefined }
      | { kind: 'sendSignal'; name: string }
      | ({ at?: string | undefined } & (
          | { kind: 'skip' | 'completeUserTask' | 'resolveIncident' }
          | { kind: 'setVariables'; local?: boolean | undefined }
          | { kind: 'completeJob'; decision?: JobDecision | undefined }
          | {
              kind: 'failJob';
              message?: string | undefined;
              retries?: number | undefined;
              backoffMs?: number | undefined;
            }
          | { kind: 'throwError'; code: string; message?: string | undefined }
          | { kind: 'fireEvent'; eventId: string }
        ))
    ));

/** `waiting`: nothing can move until it is given something. */
export type DebugStatus = 'paused' | 'running' | 'waiting' | 'completed' | 'terminated';

export interface DebugStop {
  /** `limit`: the session is full. `diverged`: the finding's next step cannot be taken. */
  reason: 'start' | 'step' | 'breakpoint' | 'pause' | 'limit' | 'diverged';
  message: string | null;
}

export interface DebugToken {
  key: string;
  elementId: string;
  elementType: string;
  processId: string;
  processInstanceKey: string;
  /** The token that it is inside. Null for the process itself. */
  scopeKey: string | null;
  /** It stands before its element, and a step would take it on. */
  stopped: boolean;
  waits: Omit<Wait, 'since' | 'why'>[];
}

export interface DebugScope {
  key: string;
  elementId: string;
  variables: Variables;
  /** Variables that did not fit in the view. An expression can still read them. */
  omitted: string[];
}

export interface DebugFlow {
  processId: string;
  flowId: string;
  count: number;
}

export interface DebugJob {
  key: string;
  type: string;
  elementId: string;
  tokenKey: string;
  retries: number;
  state: 'ready' | 'backing-off' | 'failed';
}

export interface DebugIncident {
  key: string;
  elementId: string;
  tokenKey: string;
  errorType: string;
  message: string;
}

export interface Watch {
  expression: string;
  value: Value;
  /** Why it failed, or why it is null. */
  problem: string | null;
}

export interface DebugSummary {
  id: string;
  processId: string;
  /** Null for a model that is not deployed. */
  processDefinitionKey: string | null;
  /** The instance that it is a copy of. */
  copyOf: string | null;
  status: DebugStatus;
  clock: string;
}

export interface DebugView extends DebugSummary {
  /** Why it last stopped. Null after a run that nothing stopped: what it is given then runs on too. */
  stop: DebugStop | null;
  canStepBack: boolean;
  /** The token that moves next, else the newest. Watches and edits see its variables. */
  focusKey: string;
  tokens: DebugToken[];
  flows: DebugFlow[];
  scopes: DebugScope[];
  jobs: DebugJob[];
  incidents: DebugIncident[];
  /** Tokens past the view's limit, which are left out with their scopes, jobs and incidents. */
  omittedTokenCount: number;
  watches: Watch[];
  breakpoints: Breakpoint[];
  mocks: JobMock[];
  /** A finding's steps, and how many have been taken. */
  replay: { steps: FindingStep[]; position: number } | null;
  /** The latest entries, oldest first. */
  history: HistoryEntry[];
}

export interface DebugOperations {
  openDebugSession(input: DebugSource): DebugView;
  /** Answers when the session has stopped, or after `waitMs` while it runs on. */
  commandDebugSession(input: { id: string; command: DebugCommand; waitMs?: number | undefined }): DebugView;
  getDebugSession(input: { id: string }): DebugView;
  getDebugSessions(input: object): DebugSummary[];
  getDebugHistory(input: { id: string }): HistoryEntry[];
  getDebugXml(input: { id: string; processId?: string | undefined }): { processId: string; xml: string };
  evaluateInDebugSession(input: { id: string; expression: string; at?: string | undefined }): Watch;
  closeDebugSession(input: { id: string }): null;
}
