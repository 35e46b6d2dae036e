import { callOperation } from '../../gateway/index.js';
import type { App, Context } from '../context.js';
import { addOperationRoutes } from '../operation-routes.js';

const tag = 'Billing';

const CSV_ROUTES = [
  ['/api/billing/statements/:period/csv', 'getStatementCsv', 'statement', 'Download a statement as text/csv'],
  ['/api/billing/usage/csv', 'getUsageReportCsv', 'usage', 'Download a usage report as text/csv'],
] as const;

export function addBillingRoutes(app: App, context: Context): void {
  addOperationRoutes(app, context, tag, [
    ['GET', '/api/billing/policies', 'getPricePolicies', 'List the price policies'],
    ['GET', '/api/billing/policies/:name', 'getPricePolicy', 'Get a price policy with its versions'],
    ['POST', '/api/billing/policies/:name/versions', 'publishPrices', 'Publish a version of a price policy'],
    ['GET', '/api/billing/plans', 'getBillingPlans', 'List the plans'],
    ['PUT', '/api/billing/plans/:name', 'saveBillingPlan', 'Create or change a plan'],
    ['DELETE', '/api/billing/plans/:name', 'deleteBillingPlan', 'Delete a plan that nobody has had'],
    ['GET', '/api/billing/accounts', 'getBillingAccounts', "List the tenants' accounts"],
    ['GET', '/api/billing/account', 'getBillingAccount', "Get a tenant's plans, credits and spending"],
    ['PATCH', '/api/billing/account', 'updateBillingAccount', "Set a tenant's time zone, or make it prepaid"],
    ['POST', '/api/billing/assignments', 'assignBillingPlan', 'Put a tenant on a plan from a time'],
    ['DELETE', '/api/billing/assignments/:effectiveFrom', 'unassignBillingPlan', 'Take an assignment back'],
    ['PUT', '/api/billing/credits/:reference', 'grantCredit', 'Grant a credit, once'],
    ['DELETE', '/api/billing/credits/:reference', 'revokeCredit', 'Revoke what is left of a credit'],
    ['GET', '/api/billing/budgets', 'getBudgets', 'List the budgets with their spending'],
    ['PUT', '/api/billing/budgets/:name', 'saveBudget', 'Create or change a budget'],
    ['DELETE', '/api/billing/budgets/:name', 'deleteBudget', 'Delete a budget'],
    ['GET', '/api/billing/statements', 'getStatements', 'List the statements, newest first'],
    ['GET', '/api/billing/statements/:period', 'getStatement', "Get a month's statement"],
    ['GET', '/api/billing/usage', 'getUsageReport', 'Report usage and cost over time'],
    ['POST', '/api/billing/estimates', 'estimateCost', 'Price a planned load on several plans'],
  ]);
  for (const [url, operation, file, summary] of CSV_ROUTES) {
    app.get(url, { config: { operation }, schema: { summary, tags: [tag] } }, async (request, reply) => {
      const input = { ...(request.query as object), ...(request.params as object) };
      const text = await callOperation(context.services, request.principal, operation, input as never);
      return reply
        .type('text/csv; charset=utf-8')
        .header('content-disposition', `attachment; filename="${file}.csv"`)
        .send(text);
    });
  }
}
