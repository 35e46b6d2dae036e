import type { Caller } from './caller.js';

export interface AccessCalls {}

export function accessCalls(_call: Caller): AccessCalls {
  return {};
}
