// The entry point `tidemill/client`. Whatever is exported here is kept in every later release.
export {
  type Comparison,
  Decimal,
  type DeployedProcess,
  type Deployment,
  type ErrorCode,
  type HistoryEntry,
  type Incident,
  type JobRecord,
  type Logger,
  type ProcessInstance,
  type Resource,
  type SearchQuery,
  type SearchResult,
  type StartedInstance,
  TidemillError,
  type Value,
  type VariableRecord,
  type Variables,
} from '../protocol/index.js';
export { BpmnError } from './bpmn-error.js';
export { connect, type ConnectOptions } from './connect.js';
export type * from './mill.js';
