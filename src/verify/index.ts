export type { Position } from './behavior/explorer.js';
export { CHECK_LIMITS } from './budget.js';
export { checkResources } from './check-files.js';
export { checkFrom } from './check-position.js';
