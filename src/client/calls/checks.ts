import type { Caller } from './caller.js';

export interface CheckCalls {}

export function checkCalls(_call: Caller): CheckCalls {
  return {};
}
