export { Batches } from './batches.js';
export { BATCH_LIMITS } from './limits.js';
export { BATCHES } from './resource.js';
