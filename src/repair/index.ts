export { Pauses } from './pauses.js';
export { type RepairOptions, Repairs } from './repairs.js';
