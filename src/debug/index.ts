export { Debuggers } from './debuggers.js';
export { DEBUG_LIMITS } from './limits.js';
