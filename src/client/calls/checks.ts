import type { CheckReport, Resource } from '../../protocol/index.js';
import { type Caller, readResources } from './caller.js';

export interface CheckCalls {
  /** Looks for deadlocks and other faults, and deploys nothing. A string is a path. Each file gets a report. */
  check(resources: readonly (string | Resource)[]): Promise<CheckReport[]>;
}

export function checkCalls(call: Caller): CheckCalls {
  return { check: async (resources) => call('check', { resources: await readResources(resources) }) };
}
