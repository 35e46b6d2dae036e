import { TidemillError } from '../protocol/index.js';

export const BILLING_LIMITS = {
  policiesMax: 200,
  versionsMax: 200,
  ratesMax: 100,
  tiersMax: 20,
  plansMax: 1000,
  /** These three are for each tenant. */
  assignmentsMax: 1000,
  creditsMax: 5000,
  budgetsMax: 100,
  thresholdsMax: 10,
  emailsMax: 20,
  noteLengthMax: 500,
  reportMonthsMax: 24,
  reportRowsMax: 20_000,
  loadsMax: 20,
  comparedPlansMax: 20,
  /** Calls of one tenant's people that price usage at the same time. */
  callsMax: 8,
} as const;

export function checkRoom(count: number, max: number, what: string): void {
  if (count >= max) throw new TidemillError('INVALID_STATE', `There are ${max} ${what} already`);
}
