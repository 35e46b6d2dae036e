import { z } from 'zod';
import {
  assignPlan,
  grantCredit,
  reportCsv,
  revokeCredit,
  statementCsv,
  unassignPlan,
  updateAccount,
} from '../../billing/index.js';
import type { BillingOperations } from '../../protocol/index.js';
import {
  BUDGET,
  ESTIMATE,
  GRANT,
  NAMED,
  OF_TENANT,
  PERIOD,
  PLAN,
  PRICES,
  TIME,
  TIME_ZONE,
  USAGE_QUERY,
} from './billing-input.js';
import { NAME } from './input.js';
import { done, operation, type OperationTable } from './operation.js';
import type { RuleTable } from './rule.js';

const NOTHING = z.strictObject({});
const STATEMENT = OF_TENANT.extend({ period: PERIOD });

export const BILLING_OPERATIONS: OperationTable<keyof BillingOperations> = {
  publishPrices: operation(PRICES, ({ billing }, by, { name, ...prices }) =>
    billing.publishPrices(by, name, prices),
  ),
  getPricePolicies: operation(NOTHING, ({ billing }, by) => billing.policies(by)),
  getPricePolicy: operation(NAMED, ({ billing }, by, { name }) => billing.policy(by, name)),
  saveBillingPlan: operation(PLAN, ({ billing }, by, { name, ...plan }) => billing.savePlan(by, name, plan)),
  deleteBillingPlan: operation(NAMED, ({ billing }, by, { name }) => done(billing.deletePlan(by, name))),
  getBillingPlans: operation(NOTHING, ({ billing }, by) => billing.plans(by)),

  assignBillingPlan: operation(
    OF_TENANT.extend({ plan: NAME.nullable(), effectiveFrom: TIME.optional() }),
    ({ billing }, by, { tenantId, plan, effectiveFrom }) =>
      billing.changeAccount(by, tenantId, (change) => assignPlan(change, plan, effectiveFrom)),
  ),
  unassignBillingPlan: operation(
    OF_TENANT.extend({ effectiveFrom: TIME }),
    ({ billing }, by, { tenantId, effectiveFrom }) =>
      billing.changeAccount(by, tenantId, (change) => unassignPlan(change, effectiveFrom)),
  ),
  updateBillingAccount: operation(
    OF_TENANT.extend({ timeZone: TIME_ZONE.optional(), isPrepaid: z.boolean().optional() }),
    ({ billing }, by, { tenantId, ...settings }) =>
      done(billing.changeAccount(by, tenantId, (change) => updateAccount(change, settings))),
  ),
  getBillingAccount: operation(OF_TENANT, ({ billing }, by, { tenantId }) => billing.account(by, tenantId)),
  getBillingAccounts: operation(NOTHING, ({ billing }, by) => billing.accounts(by)),
  grantCredit: operation(GRANT, ({ billing }, by, { tenantId, ...grant }) =>
    billing.changeAccount(by, tenantId, (change) => grantCredit(change, grant)),
  ),
  revokeCredit: operation(OF_TENANT.extend({ reference: NAME }), ({ billing }, by, { tenantId, reference }) =>
    done(billing.changeAccount(by, tenantId, (change) => revokeCredit(change, reference))),
  ),

  saveBudget: operation(BUDGET, ({ billing }, by, { name, ...budget }) =>
    billing.saveBudget(by, name, budget),
  ),
  deleteBudget: operation(NAMED, ({ billing }, by, { name }) => done(billing.deleteBudget(by, name))),
  getBudgets: operation(OF_TENANT, ({ billing }, by, { tenantId }) => billing.budgets(by, tenantId)),

  getStatement: operation(STATEMENT, ({ billing }, by, { tenantId, period }) =>
    billing.statement(by, tenantId, period),
  ),
  getStatementCsv: operation(STATEMENT, async ({ billing }, by, { tenantId, period }) =>
    statementCsv(await billing.statement(by, tenantId, period)),
  ),
  getStatements: operation(OF_TENANT, ({ billing }, by, { tenantId }) => billing.statements(by, tenantId)),
  getUsageReport: operation(USAGE_QUERY, ({ billing }, by, { tenantId, ...query }) =>
    billing.report(by, tenantId, query),
  ),
  getUsageReportCsv: operation(USAGE_QUERY, async ({ billing }, by, { tenantId, ...query }) =>
    reportCsv(await billing.report(by, tenantId, query)),
  ),
  estimateCost: operation(ESTIMATE, ({ billing }, by, { tenantId, ...query }) =>
    billing.estimate(by, tenantId, query),
  ),
};

const READER = ['billing.read', 'prices.manage'] as const;

export const BILLING_RULES: RuleTable<keyof BillingOperations> = {
  publishPrices: 'prices.manage',
  getPricePolicies: READER,
  getPricePolicy: READER,
  saveBillingPlan: 'prices.manage',
  deleteBillingPlan: 'prices.manage',
  getBillingPlans: READER,
  assignBillingPlan: 'prices.manage',
  unassignBillingPlan: 'prices.manage',
  updateBillingAccount: 'prices.manage',
  getBillingAccount: READER,
  getBillingAccounts: 'prices.manage',
  grantCredit: 'prices.manage',
  revokeCredit: 'prices.manage',
  saveBudget: 'budgets.manage',
  deleteBudget: 'budgets.manage',
  getBudgets: [...READER, 'budgets.manage'],
  getStatement: READER,
  getStatementCsv: READER,
  getStatements: READER,
  getUsageReport: READER,
  getUsageReportCsv: READER,
  estimateCost: READER,
};
