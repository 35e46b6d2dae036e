import type { Caller } from './caller.js';

export interface OrganisationCalls {}

export function organisationCalls(_call: Caller): OrganisationCalls {
  return {};
}
