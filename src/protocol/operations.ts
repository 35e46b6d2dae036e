import type {
  Deployment,
  HistoryEntry,
  Incident,
  JobRecord,
  ProcessInstance,
  Resource,
  VariableRecord,
} from './resources.js';
import type { SearchQuery, SearchResult } from './search.js';
import type { Variables } from './values.js';

/** Everything but starts and job traffic, as the library calls it and REST shares it. */
export interface Operations {
  deploy(input: { resources: Resource[] }): Deployment;
  getInstance(input: { key: string }): ProcessInstance;
  getHistory(input: { key: string }): HistoryEntry[];
  /** The variables of a process instance's outermost scope, with their types kept. */
  getVariables(input: { key: string }): Variables;
  searchInstances(input: SearchQuery<ProcessInstance>): SearchResult<ProcessInstance>;
  cancelInstance(input: { key: string }): null;
  /** `key` is that of a process instance or an element instance. */
  setVariables(input: { key: string; variables: Variables; local?: boolean }): null;
  searchVariables(input: SearchQuery<VariableRecord>): SearchResult<VariableRecord>;
  updateJob(input: { key: string; retries?: number; timeoutMs?: number }): null;
  searchJobs(input: SearchQuery<JobRecord>): SearchResult<JobRecord>;
  getIncident(input: { key: string }): Incident;
  searchIncidents(input: SearchQuery<Incident>): SearchResult<Incident>;
  resolveIncident(input: { key: string }): null;
}

export type OperationName = keyof Operations;
export type InputOf<Name extends OperationName> = Parameters<Operations[Name]>[0];
export type OutputOf<Name extends OperationName> = ReturnType<Operations[Name]>;
