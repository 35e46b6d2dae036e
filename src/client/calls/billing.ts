import type {
  BilledTenant,
  BillingAccount,
  BillingAccountSettings,
  BillingAccountSummary,
  BillingPlan,
  BillingPlanSettings,
  Budget,
  BudgetSettings,
  CostEstimate,
  CreditGrant,
  EstimateQuery,
  PlanAssignment,
  PricePolicy,
  PriceSettings,
  PriceVersion,
  Statement,
  StatementSummary,
  UsageQuery,
  UsageReport,
} from '../../protocol/index.js';
import { type Caller, commander } from './caller.js';

/** Money is decimal text. A `period` is a month such as `2030-01`, by default the current one. */
export interface BillingCalls {
  /** Adds a version to a policy, which the first one creates. */
  publishPrices(name: string, prices: PriceSettings): Promise<PriceVersion>;
  getPricePolicies(): Promise<PricePolicy[]>;
  getPricePolicy(name: string): Promise<PricePolicy>;
  saveBillingPlan(name: string, plan: BillingPlanSettings): Promise<BillingPlan>;
  deleteBillingPlan(name: string): Promise<void>;
  getBillingPlans(): Promise<BillingPlan[]>;

  /** Null ends the charges. Gives all of the tenant's assignments. */
  assignBillingPlan(
    plan: string | null,
    options?: BilledTenant & { effectiveFrom?: string | undefined },
  ): Promise<PlanAssignment[]>;
  unassignBillingPlan(effectiveFrom: string, options?: BilledTenant): Promise<PlanAssignment[]>;
  updateBillingAccount(settings: BilledTenant & BillingAccountSettings): Promise<void>;
  getBillingAccount(options?: BilledTenant): Promise<BillingAccount>;
  getBillingAccounts(): Promise<BillingAccountSummary[]>;
  grantCredit(grant: BilledTenant & CreditGrant): Promise<{ isNew: boolean }>;
  revokeCredit(reference: string, options?: BilledTenant): Promise<void>;

  saveBudget(name: string, budget: BudgetSettings): Promise<Budget>;
  deleteBudget(name: string): Promise<void>;
  getBudgets(options?: BilledTenant): Promise<Budget[]>;

  getStatement(period?: string, options?: BilledTenant): Promise<Statement>;
  getStatementCsv(period?: string, options?: BilledTenant): Promise<string>;
  getStatements(options?: BilledTenant): Promise<StatementSummary[]>;
  getUsageReport(query?: BilledTenant & UsageQuery): Promise<UsageReport>;
  getUsageReportCsv(query?: BilledTenant & UsageQuery): Promise<string>;
  estimateCost(query: BilledTenant & EstimateQuery): Promise<CostEstimate>;
}

export function billingCalls(call: Caller): BillingCalls {
  const command = commander(call);
  return {
    publishPrices: (name, prices) => call('publishPrices', { ...prices, name }),
    getPricePolicies: () => call('getPricePolicies', {}),
    getPricePolicy: (name) => call('getPricePolicy', { name }),
    saveBillingPlan: (name, plan) => call('saveBillingPlan', { ...plan, name }),
    deleteBillingPlan: (name) => command('deleteBillingPlan', { name }),
    getBillingPlans: () => call('getBillingPlans', {}),
    assignBillingPlan: (plan, options) => call('assignBillingPlan', { ...options, plan }),
    unassignBillingPlan: (effectiveFrom, options) =>
      call('unassignBillingPlan', { ...options, effectiveFrom }),
    updateBillingAccount: (settings) => command('updateBillingAccount', settings),
    getBillingAccount: (options = {}) => call('getBillingAccount', options),
    getBillingAccounts: () => call('getBillingAccounts', {}),
    grantCredit: (grant) => call('grantCredit', grant),
    revokeCredit: (reference, options) => command('revokeCredit', { ...options, reference }),
    saveBudget: (name, budget) => call('saveBudget', { ...budget, name }),
    deleteBudget: (name) => command('deleteBudget', { name }),
    getBudgets: (options = {}) => call('getBudgets', options),
    getStatement: (period = 'current', options = {}) => call('getStatement', { ...options, period }),
    getStatementCsv: (period = 'current', options = {}) => call('getStatementCsv', { ...options, period }),
    getStatements: (options = {}) => call('getStatements', options),
    getUsageReport: (query = {}) => call('getUsageReport', query),
    getUsageReportCsv: (query = {}) => call('getUsageReportCsv', query),
    estimateCost: (query) => call('estimateCost', query),
  };
}
