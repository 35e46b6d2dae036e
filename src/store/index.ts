export { openMemoryStore, openStore } from './open-store.js';
export * from './store.js';
export * from './tables.js';
export type * from './catalog-tables.js';
export { Mutex } from './mutex.js';
export { recordAudit } from './audit.js';
export type * from './batch-tables.js';
