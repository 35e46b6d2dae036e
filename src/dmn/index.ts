export { compileDmn, type Decision, type DecisionGraph } from './compile.js';
