export { BY_DECISION_INSTANCE_KEY } from './decisions.js';
export { CLOCK_TIME, OPTIONAL_NAME } from './events.js';
export { checkTenant, describeIssues, KEY, NAME, VARIABLES } from './input.js';
export { ACTIVATIONS } from './instances.js';
export { JOB_RETRIES, JOB_TIMEOUT_MS, parseJobDecision } from './jobs.js';
export type { Principal } from '../../protocol/index.js';
export type { Services } from './operation.js';
export { MIGRATION_PLAN, MODIFICATION } from './repairs.js';
export { callOperation, inputSchemaOf, runOperation } from './table.js';
