import type { Caller } from './caller.js';

export interface VersionCalls {}

export function versionCalls(_call: Caller): VersionCalls {
  return {};
}
