import type { Caller } from './caller.js';

export interface DebugCalls {}

export function debugCalls(_call: Caller): DebugCalls {
  return {};
}
