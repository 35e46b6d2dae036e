export { compileDmn, type Decision, type DecisionGraph } from './compile.js';
export { parseDmn } from './xml.js';
