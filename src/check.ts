import { readResources } from './client/index.js';
import type { CheckOptions, CheckReport, Resource } from './protocol/index.js';
import { checkResources } from './verify/index.js';

/** Looks for deadlocks and other faults, with no server or store. A string is a path. Each file gets a report. */
export async function check(resources: readonly (string | Resource)[], options?: CheckOptions): Promise<CheckReport[]> {
  return checkResources(await readResources(resources), options);
}
