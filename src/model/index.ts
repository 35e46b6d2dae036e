export type * from './behavior.js';
export { compileBpmn, type Sketch, sketchBpmn } from './compile.js';
export { type FileKind, type FormFile, kindOf, readForm } from './files.js';
export { ModelError, type Problem } from './problems.js';
export type * from './process.js';
export { excerpt } from './reader.js';
export { parseMoment, parseSchedule, type Schedule, type TimerForm } from './schedule.js';
export { sourceOf } from './xml.js';
export { child, children, parseBpmn, type XmlNode } from './xml.js';
