import type { ProcessOptions } from './api/options.js';
import type { ProcessBuilder } from './api/steps.js';
import { Draft, Node } from './draft.js';
import { writeProcess } from './elements/common.js';
import { readGiven } from './given.js';
import { ScopeBuilder } from './scope.js';

export type { ScopeKind } from './api/events.js';
export type { Path, ProcessBuilder } from './api/steps.js';

/** Begins a process in code. `build()` gives it as an ordinary BPMN file. See docs/builder.md. */
export function defineProcess(id: string, options: ProcessOptions = {}): ProcessBuilder {
  const process = new Node(new Draft(), 'process', id);
  process.kind = 'process';
  readGiven(options, process.report, (given) => writeProcess(process, given));
  // The grammar's states exist only as types, so no class can implement it. The tests hold the two together.
  return new ScopeBuilder(process) as unknown as ProcessBuilder;
}
