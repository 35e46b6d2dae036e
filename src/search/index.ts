export type { SearchInput } from './query-schema.js';
export { INCIDENTS } from './resources/incidents.js';
export { INSTANCES } from './resources/instances.js';
export { JOBS } from './resources/jobs.js';
export { truncated, VARIABLE_RECORDS } from './resources/variables.js';
export { Search, type SearchLimits } from './search.js';
export type { Searchable } from './searchable.js';
