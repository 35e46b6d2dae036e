// Prices, plans, credits, budgets and statements. Money is decimal text, such as "12.50", beside an ISO 4217 currency.

/** `storage` is in GB-months. */
export type Meter = 'instances' | 'tasks' | 'workSeconds' | 'storage';

export type Weekday = 'mon' | 'tue' | 'wed' | 'thu' | 'fri' | 'sat' | 'sun';

/** By the wall clock. One whose `to` is before its `from` runs into the next day. */
export interface TimeWindow {
  /** The days on which it begins. Default all. */
  days?: Weekday[] | undefined;
  /** Such as `08:00`, on a quarter of an hour. Default `00:00`. */
  from?: string | undefined;
  /** Default `24:00`. */
  to?: string | undefined;
}

export interface PriceTier {
  /** The last unit of the month that it covers. The last tier has none. */
  upTo?: number | undefined;
  unitPrice: string;
}

interface RateScope {
  meter: Meter;
  processId?: string | undefined;
  when?: TimeWindow | undefined;
}

/** A unit price is that of `per` units, by default 1. */
export type Rate = RateScope &
  (
    | { kind: 'flat'; amount: string }
    | { kind: 'perUnit'; unitPrice: string; per?: number | undefined }
    | { kind: 'graduated' | 'volume'; tiers: PriceTier[]; per?: number | undefined }
  );

export interface PriceSettings {
  currency: string;
  rates: Rate[];
  /** Of the rates' windows. Default UTC. */
  timeZone?: string | undefined;
  /** Default the start of the current quarter of an hour. */
  effectiveFrom?: string | undefined;
}

export interface PriceVersion {
  policy: string;
  version: number;
  currency: string;
  timeZone: string;
  effectiveFrom: string;
  rates: Rate[];
  creationDate: string;
}

export interface PricePolicy {
  name: string;
  currency: string;
  /** Null while every version lies in the future. */
  versionInForce: number | null;
  versions: PriceVersion[];
}

export interface BillingPlanSettings {
  policy: string;
  /** For a month, in the policy's currency. */
  fee?: string | undefined;
  /** Free each month. */
  included?: Partial<Record<Meter, number>> | undefined;
  /** Whether every tenant may see it and its prices. */
  isPublic?: boolean | undefined;
  description?: string | undefined;
}

export interface BillingPlan {
  name: string;
  policy: string;
  currency: string;
  fee: string;
  included: Partial<Record<Meter, number>>;
  isPublic: boolean;
  description: string;
}

export interface PlanAssignment {
  /** Null ends the charges. */
  plan: string | null;
  effectiveFrom: string;
}

export interface CreditGrant {
  /** Such as a payment's number. Each is granted once. */
  reference: string;
  amount: string;
  /** Default the tenant's. */
  currency?: string | undefined;
  expiryDate?: string | undefined;
  note?: string | undefined;
}

export interface Credit {
  reference: string;
  amount: string;
  currency: string;
  /** What has not been drawn. Only that of an active credit can still be. */
  remaining: string;
  state: 'ACTIVE' | 'USED' | 'EXPIRED' | 'REVOKED';
  grantDate: string;
  expiryDate: string | null;
  note: string;
}

export interface BillingAccountSettings {
  /** In which its days and months begin. */
  timeZone?: string | undefined;
  /** Whether starts are refused while it has no credit. */
  isPrepaid?: boolean | undefined;
}

export interface BillingAccountSummary {
  tenantId: string;
  /** Null until it has a plan or a credit. */
  currency: string | null;
  timeZone: string;
  isPrepaid: boolean;
  /** The one in force. */
  plan: string | null;
}

export interface BillingAccount extends BillingAccountSummary {
  assignments: PlanAssignment[];
  credits: Credit[];
  creditBalance: string;
  /** The current month, such as `2030-01`. */
  period: string;
  /** Its charges so far, before credits. */
  spent: string;
  /** Why starts are refused, of one process or of all. */
  refusals: { processId: string | null; reason: string }[];
}

export interface BudgetThreshold {
  /** Of the amount. */
  percent: number;
  refusesStarts?: boolean | undefined;
}

export interface BudgetSettings {
  amount: string;
  /** Default the tenant's. */
  currency?: string | undefined;
  /** Default the month. */
  period?: 'day' | 'month' | undefined;
  processId?: string | null | undefined;
  /** Default one at 100 percent, which refuses nothing. */
  thresholds?: BudgetThreshold[] | undefined;
  emails?: string[] | undefined;
}

export interface Budget {
  name: string;
  amount: string;
  currency: string;
  period: 'day' | 'month';
  processId: string | null;
  thresholds: BudgetThreshold[];
  emails: string[];
  /** Of the current period. */
  startDate: string;
  endDate: string;
  /** Before credits. */
  spent: string;
  reachedPercents: number[];
  isRefusingStarts: boolean;
}

export interface StatementLine {
  /** `included`, `usage` and `unpriced` lines together hold all usage. `other` is a cost that no meter counts. */
  kind: 'fee' | 'flat' | 'included' | 'usage' | 'unpriced' | 'other';
  /** Of an `other` cost. */
  name: string | null;
  meter: Meter | null;
  processId: string | null;
  plan: string | null;
  policy: string | null;
  priceVersion: number | null;
  /** Its place in the version's rates, from 1. */
  rate: number | null;
  /** From 1. */
  tier: number | null;
  /** In the meter's unit. That of a fee or a flat rate is in months. */
  quantity: string;
  unitPrice: string;
  per: number;
  amount: string;
}

export interface StatementSummary {
  tenantId: string;
  /** Such as `2030-01`. */
  period: string;
  startDate: string;
  endDate: string;
  timeZone: string;
  currency: string | null;
  /** True until the month has ended. */
  isProvisional: boolean;
  usage: Record<Meter, string>;
  /** The sum of the lines. */
  subtotal: string;
  /** The sum of the credits drawn. */
  credited: string;
  /** The subtotal less what was credited. */
  total: string;
}

export interface Statement extends StatementSummary {
  lines: StatementLine[];
  credits: { reference: string; amount: string }[];
}

export interface UsageQuery {
  /** A date in the tenant's time zone, or a time with its offset. Default the start of the current month. */
  from?: string | undefined;
  /** Not included. Default now. */
  to?: string | undefined;
  /** Default the day. */
  interval?: 'hour' | 'day' | 'month' | undefined;
  /** Gives each process rows of its own. */
  byProcess?: boolean | undefined;
  processId?: string | undefined;
}

export interface UsageRow {
  startDate: string;
  endDate: string;
  /** Null in a row for the whole tenant or, by process, for what belongs to none, such as the fee. */
  processId: string | null;
  instances: number;
  tasks: number;
  workSeconds: number;
  /** At the row's end. */
  storedBytes: number;
  /** Before credits. */
  cost: string;
}

export interface UsageReport {
  tenantId: string;
  timeZone: string;
  currency: string | null;
  interval: 'hour' | 'day' | 'month';
  rows: UsageRow[];
  /** The sum of the rows' costs. */
  total: string;
}

export interface PlannedLoad {
  /** Started in the month. */
  instances: number;
  processId?: string | undefined;
  /** Takes the figures that are not given, and the hours of the load, from the process's last 28 days. */
  isMeasured?: boolean | undefined;
  tasksPerInstance?: number | undefined;
  workSecondsPerInstance?: number | undefined;
  bytesPerInstance?: number | undefined;
  /** At the start of the month. */
  storedBytes?: number | undefined;
  /** When it runs, in the tenant's time zone. Default evenly. */
  when?: TimeWindow | undefined;
}

export interface EstimateQuery {
  loads: PlannedLoad[];
  /** Default those that the caller can see. */
  plans?: string[] | undefined;
  /** Default the next month. */
  period?: string | undefined;
}

export interface CostEstimate {
  period: string;
  timeZone: string;
  /** With the figures that were used. */
  loads: PlannedLoad[];
  /** By currency, then the cheapest first. */
  plans: { plan: string; currency: string; total: string; lines: StatementLine[] }[];
}

/** Default the caller's own. Only the operator may name another. */
export interface BilledTenant {
  tenantId?: string | undefined;
}

export interface BillingOperations {
  publishPrices(input: { name: string } & PriceSettings): PriceVersion;
  getPricePolicies(input: object): PricePolicy[];
  getPricePolicy(input: { name: string }): PricePolicy;
  saveBillingPlan(input: { name: string } & BillingPlanSettings): BillingPlan;
  deleteBillingPlan(input: { name: string }): null;
  getBillingPlans(input: object): BillingPlan[];

  assignBillingPlan(
    input: BilledTenant & { plan: string | null; effectiveFrom?: string | undefined },
  ): PlanAssignment[];
  unassignBillingPlan(input: BilledTenant & { effectiveFrom: string }): PlanAssignment[];
  updateBillingAccount(input: BilledTenant & BillingAccountSettings): null;
  getBillingAccount(input: BilledTenant): BillingAccount;
  getBillingAccounts(input: object): BillingAccountSummary[];
  grantCredit(input: BilledTenant & CreditGrant): { isNew: boolean };
  revokeCredit(input: BilledTenant & { reference: string }): null;

  saveBudget(input: { name: string } & BudgetSettings): Budget;
  deleteBudget(input: { name: string }): null;
  getBudgets(input: BilledTenant): Budget[];

  /** `period` may be `current`. */
  getStatement(input: BilledTenant & { period: string }): Statement;
  getStatementCsv(input: BilledTenant & { period: string }): string;
  getStatements(input: BilledTenant): StatementSummary[];
  getUsageReport(input: BilledTenant & UsageQuery): UsageReport;
  getUsageReportCsv(input: BilledTenant & UsageQuery): string;
  estimateCost(input: BilledTenant & EstimateQuery): CostEstimate;
}
