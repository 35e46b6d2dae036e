export { compileBpmn } from './compile.js';
export { ModelError, type Problem } from './problems.js';
export type * from './process.js';
export { excerpt } from './reader.js';
export { parseSchedule, type Schedule } from './schedule.js';
export { sourceOf } from './xml.js';
