import type { Caller } from './caller.js';

export interface BillingCalls {}

export function billingCalls(_call: Caller): BillingCalls {
  return {};
}
