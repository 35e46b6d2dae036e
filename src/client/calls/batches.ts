import type { Caller } from './caller.js';

export interface BatchCalls {}

export function batchCalls(_call: Caller): BatchCalls {
  return {};
}
