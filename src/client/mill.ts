import type {
  ActivatedJob,
  Deployment,
  FinishedInstance,
  HistoryEntry,
  Incident,
  JobRecord,
  ProcessInstance,
  Resource,
  SearchQuery,
  SearchResult,
  StartedInstance,
  VariableRecord,
  Variables,
} from '../protocol/index.js';

/** Variables as a handler sees them when it names no type of its own. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- as with JSON.parse, the caller knows the shape
export type AnyVariables = Record<string, any>;

export interface Job<Input = AnyVariables> extends Omit<ActivatedJob, 'variables'> {
  variables: Input;
}

/** Returns variables to complete the job, throws `BpmnError` for a business error, or anything else to retry. */
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- a handler may have no return statement
export type JobHandler<Input = AnyVariables> = (job: Job<Input>) => Promise<object | void> | object | void;

export interface WorkOptions {
  /** Jobs in hand at once. Default 100. */
  concurrency?: number;
  /** How long a job may take before it is handed out again. Default 60,000. */
  timeoutMs?: number;
  /** The wait before a failed job is tried again. Default 500, doubling with each attempt up to a minute. */
  backoffMs?: number | ((attempt: number) => number);
  /** Send only these variables. Default all. */
  fetchVariables?: string[];
  /** Shown as the job's worker. Default the host name. */
  name?: string;
}

export interface Worker {
  /** Takes no more jobs, and waits for those in hand. */
  close(): Promise<void>;
}

export interface StartOptions {
  /** A second start of this process with the same key gives the first instance again. */
  idempotencyKey?: string;
  /** Default the latest. */
  version?: number;
  businessId?: string;
  tags?: string[];
  /** Covers waiting out overload and reconnection, and for `run` the instance itself. Default 30,000. */
  timeoutMs?: number;
}

export interface ResultOptions {
  /** Return only these variables. Default all. */
  fetchVariables?: string[];
  /** Reject as soon as the instance has an incident, instead of waiting for someone to resolve it. */
  rejectOnIncident?: boolean;
  timeoutMs?: number;
}

export type RunOptions = StartOptions & ResultOptions;

export interface Finished<Output = AnyVariables> extends Omit<FinishedInstance, 'variables'> {
  variables: Output;
}

/** The embedded engine and the remote client. Failures are `TidemillError`s. */
export interface Mill {
  /** Deploys all of the files or none. A string is a path. */
  deploy(resources: readonly (string | Resource)[]): Promise<Deployment>;

  /** Resolves once the new instance is on disk. */
  start(processId: string, variables?: object, options?: StartOptions): Promise<StartedInstance>;
  /** Starts an instance and waits for its end. Rejects if it is cancelled. */
  run<Output = AnyVariables>(
    processId: string,
    variables?: object,
    options?: RunOptions,
  ): Promise<Finished<Output>>;
  /** Waits for the end of an instance, which may have come already. */
  result<Output = AnyVariables>(key: string, options?: ResultOptions): Promise<Finished<Output>>;
  cancel(key: string): Promise<void>;

  work<Input = AnyVariables>(type: string, handler: JobHandler<Input>, options?: WorkOptions): Worker;
  updateJob(key: string, changes: { retries?: number; timeoutMs?: number }): Promise<void>;

  getInstance(key: string): Promise<ProcessInstance>;
  getHistory(key: string): Promise<HistoryEntry[]>;
  getVariables(key: string): Promise<Variables>;
  /** `key` is that of a process instance or an element instance. */
  setVariables(key: string, variables: object, options?: { local?: boolean }): Promise<void>;

  getIncident(key: string): Promise<Incident>;
  /** Tries the failed step again. A job with no retries left gets one. */
  resolveIncident(key: string): Promise<void>;

  searchInstances(query?: SearchQuery<ProcessInstance>): Promise<SearchResult<ProcessInstance>>;
  searchJobs(query?: SearchQuery<JobRecord>): Promise<SearchResult<JobRecord>>;
  searchVariables(query?: SearchQuery<VariableRecord>): Promise<SearchResult<VariableRecord>>;
  searchIncidents(query?: SearchQuery<Incident>): Promise<SearchResult<Incident>>;

  /** Waits for calls and jobs in progress, by default for up to 10 s, then lets go of everything. */
  close(options?: { timeoutMs?: number }): Promise<void>;
}
