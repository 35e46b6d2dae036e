import type { Caller } from './caller.js';

export interface AlertCalls {}

export function alertCalls(_call: Caller): AlertCalls {
  return {};
}
