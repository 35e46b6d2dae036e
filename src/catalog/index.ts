export { Catalog } from './catalog.js';
export { describeForm } from './describe.js';
export type { DecisionVersion, ProcessVersion } from './shelf.js';
export { Versions } from './version-life.js';
