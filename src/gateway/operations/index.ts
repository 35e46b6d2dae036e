export { checkTenant, describeIssues, KEY, NAME, VARIABLES } from './input.js';
export { JOB_RETRIES, JOB_TIMEOUT_MS } from './jobs.js';
export type { Principal, Services } from './operation.js';
export { callOperation, runOperation } from './table.js';
export { findVariables } from './variables.js';
