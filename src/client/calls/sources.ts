import type { Caller } from './caller.js';

export interface SourceCalls {}

export function sourceCalls(_call: Caller): SourceCalls {
  return {};
}
