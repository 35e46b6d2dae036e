export type { EndOptions } from './endings.js';
export {
  type Clock,
  Counters,
  DEFAULT_SETTINGS,
  type Definitions,
  type RuntimeSettings,
} from './environment.js';
export type { Consumer } from './job-queue.js';
export type { Activation } from './long-poll.js';
export { Ownership, type OwnershipOptions } from './ownership.js';
export { replied, type Reply } from './reply.js';
export type { Gauges, Runtime } from './runtime.js';
export type { StartRequest } from './starter.js';
