// Who may read and change whose billing, and the check that follows each change.
import type { Access } from '../access/index.js';
import {
  type BillingAccount,
  type BillingAccountSummary,
  type BillingPlan,
  type BillingPlanSettings,
  type Budget,
  type BudgetSettings,
  type CostEstimate,
  DEFAULT_TENANT,
  type EstimateQuery,
  messageOf,
  type Permission,
  type PricePolicy,
  type PriceSettings,
  type PriceVersion,
  type Principal,
  type Statement,
  type StatementSummary,
  TidemillError,
  type UsageQuery,
  type UsageReport,
} from '../protocol/index.js';
import { type Change, describeAssignments, listAccounts, summaryOf } from './accounts.js';
import { type BookParts, Books } from './books.js';
import { deleteBudget, saveBudget } from './budgets.js';
import { estimateCost } from './estimate.js';
import { BILLING_LIMITS } from './limits.js';
import { moneyText } from './money.js';
import {
  deletePlan,
  publishPrices,
  savePlan,
  tenantsOf,
  visiblePlans,
  visiblePolicies,
} from './price-list.js';
import { reportUsage } from './report.js';
import { loadTerms } from './terms.js';
import { type Verdict, Watcher, type WatcherParts } from './watcher.js';

export interface BillingParts extends BookParts, WatcherParts {
  readonly access: Pick<Access, 'can' | 'hasTenant'>;
}

/** Where a call takes a `tenant` that is undefined, it means the caller's own. */
export class Billing {
  private readonly books: Books;
  private readonly watcher: Watcher;
  private readonly callCounts = new Map<string, number>();

  constructor(readonly parts: BillingParts) {
    this.books = new Books(parts);
    this.watcher = new Watcher(parts, this.books);
  }

  /** Whether a timer follows anyone's spending. */
  get isWatching(): boolean {
    return this.watcher.isRunning;
  }

  async publishPrices(by: Principal, name: string, settings: PriceSettings): Promise<PriceVersion> {
    this.checkOperator(by);
    let tenants: string[] = [];
    try {
      return await this.books.change(async (db, now) => {
        const version = await publishPrices(db, now, by, name, settings);
        tenants = await tenantsOf(db, name);
        return version;
      });
    } finally {
      for (const tenant of tenants) await this.watcher.forget(tenant);
    }
  }

  savePlan(by: Principal, name: string, settings: BillingPlanSettings): Promise<BillingPlan> {
    this.checkOperator(by);
    return this.books.change((db) => savePlan(db, by, name, settings));
  }

  deletePlan(by: Principal, name: string): Promise<void> {
    this.checkOperator(by);
    return this.books.change((db) => deletePlan(db, by, name));
  }

  plans(by: Principal): Promise<BillingPlan[]> {
    return visiblePlans(this.parts.store.reads, this.isOperator(by) ? undefined : by.tenant);
  }

  policies(by: Principal, only?: string): Promise<PricePolicy[]> {
    const { store, ownership } = this.parts;
    return visiblePolicies(
      store.reads,
      ownership.clock.now(),
      this.isOperator(by) ? undefined : by.tenant,
      only,
    );
  }

  async policy(by: Principal, name: string): Promise<PricePolicy> {
    const [policy] = await this.policies(by, name);
    if (!policy) throw new TidemillError('NOT_FOUND', `There is no price policy '${name}'`);
    return policy;
  }

  /** For the changes in accounts.ts. Bars follow before it resolves. */
  async changeAccount<T>(
    by: Principal,
    named: string | undefined,
    write: (change: Change) => Promise<T>,
  ): Promise<T> {
    this.checkOperator(by);
    const tenant = this.tenantOf(by, named);
    const result = await this.change(by, tenant, write);
    await this.checkAfterChange(tenant);
    return result;
  }

  accounts(by: Principal): Promise<BillingAccountSummary[]> {
    this.checkOperator(by);
    return listAccounts(this.parts.store.reads, this.parts.ownership.clock.now());
  }

  account(by: Principal, tenant: string | undefined): Promise<BillingAccount> {
    return this.read(by, tenant, undefined, async (billed) => {
      const { book, bars } = await this.check(billed);
      const { terms, month } = book;
      const { currency } = terms.tariff;
      const now = book.until - 1;
      return {
        ...summaryOf({ ...terms, now }),
        assignments: describeAssignments(terms.assignments),
        credits: book.wallet.describe(now),
        creditBalance: moneyText(book.balance(), currency),
        period: month.name,
        spent: moneyText(book.pricer.spent(), currency),
        refusals: bars.map(({ processId = null, reason }) => ({ processId, reason })),
      };
    });
  }

  saveBudget(by: Principal, name: string, settings: BudgetSettings): Promise<Budget> {
    this.demand(by, 'budgets.manage', settings.processId ?? undefined);
    return this.limited(by, async () => {
      await this.changeBudget(by, name, (change) => saveBudget(change, name, settings));
      const budget = (await this.check(by.tenant)).budgets.find((each) => each.name === name);
      if (!budget) throw new TidemillError('NOT_FOUND', `The budget '${name}' was deleted meanwhile`);
      return budget;
    });
  }

  deleteBudget(by: Principal, name: string): Promise<void> {
    return this.limited(by, async () => {
      await this.changeBudget(by, name, (change) => deleteBudget(change, name));
      await this.checkAfterChange(by.tenant);
    });
  }

  /** Those that the caller may read or manage. */
  async budgets(by: Principal, named: string | undefined): Promise<Budget[]> {
    const tenant = this.tenantOf(by, named);
    const { budgets } = await this.limited(by, () => this.check(tenant));
    const { access } = this.parts;
    return budgets.filter(
      ({ processId }) =>
        this.isOperator(by) ||
        access.can(by, 'billing.read', processId ?? undefined) ||
        access.can(by, 'budgets.manage', processId ?? undefined),
    );
  }

  statement(by: Principal, tenant: string | undefined, period: string): Promise<Statement> {
    return this.read(by, tenant, undefined, (billed) => this.books.statement(billed, period));
  }

  statements(by: Principal, tenant: string | undefined): Promise<StatementSummary[]> {
    return this.read(by, tenant, undefined, (billed) => this.books.statements(billed));
  }

  report(by: Principal, tenant: string | undefined, query: UsageQuery): Promise<UsageReport> {
    return this.read(by, tenant, query.processId, (billed) => reportUsage(this.books, billed, query));
  }

  estimate(by: Principal, tenant: string | undefined, query: EstimateQuery): Promise<CostEstimate> {
    return this.read(by, tenant, undefined, async (billed) =>
      estimateCost(this.books, this.parts.store.reads, billed, await this.plans(by), query),
    );
  }

  refresh(): Promise<void> {
    this.books.refresh();
    return this.watcher.refresh();
  }

  async close(): Promise<void> {
    await Promise.all([this.watcher.close(), this.books.close()]);
  }

  private isOperator(by: Principal): boolean {
    return by.tenant === DEFAULT_TENANT && this.parts.access.can(by, 'prices.manage');
  }

  private checkOperator(by: Principal): void {
    if (!this.isOperator(by))
      throw new TidemillError('FORBIDDEN', "This needs the permission 'prices.manage' in the default tenant");
  }

  private demand(by: Principal, permission: Permission, processId: string | undefined): void {
    if (this.parts.access.can(by, permission, processId)) return;
    const scope = processId === undefined ? 'every process' : `the process '${processId}'`;
    throw new TidemillError('FORBIDDEN', `This needs the permission '${permission}' for ${scope}`);
  }

  private tenantOf(by: Principal, named = by.tenant): string {
    if (named === by.tenant) return named;
    this.checkOperator(by);
    if (!this.parts.access.hasTenant(named))
      throw new TidemillError('NOT_FOUND', `There is no tenant '${named}'`);
    return named;
  }

  private async read<T>(
    by: Principal,
    named: string | undefined,
    processId: string | undefined,
    work: (tenant: string) => Promise<T>,
  ): Promise<T> {
    const tenant = this.tenantOf(by, named);
    if (!this.isOperator(by)) this.demand(by, 'billing.read', processId);
    return this.limited(by, () => work(tenant));
  }

  private async limited<T>({ tenant }: Principal, work: () => Promise<T>): Promise<T> {
    const { callsMax } = BILLING_LIMITS;
    const count = this.callCounts.get(tenant) ?? 0;
    if (count >= callsMax)
      throw new TidemillError('RESOURCE_EXHAUSTED', `The tenant has ${callsMax} billing calls in progress`);
    this.callCounts.set(tenant, count + 1);
    try {
      return await work();
    } finally {
      this.callCounts.set(tenant, (this.callCounts.get(tenant) ?? 1) - 1);
    }
  }

  private changeBudget(by: Principal, name: string, write: (change: Change) => Promise<void>): Promise<void> {
    return this.change(by, by.tenant, (change) => {
      const earlier = change.terms.budgets.find((budget) => budget.name === name);
      if (earlier) this.demand(by, 'budgets.manage', earlier.process_id ?? undefined);
      return write(change);
    });
  }

  private async change<T>(by: Principal, tenant: string, write: (change: Change) => Promise<T>): Promise<T> {
    let isWritten = false as boolean;
    try {
      return await this.books.change(async (db, now) => {
        const result = await write({ db, by, terms: await loadTerms(db, tenant, now) });
        isWritten = true;
        return result;
      });
    } finally {
      // Also after a failed commit, which may have happened.
      if (isWritten) await this.watcher.forget(tenant);
    }
  }

  private async check(tenant: string): Promise<Verdict> {
    await this.books.settle();
    return this.watcher.check(tenant);
  }

  /** The change stands whatever happens here, and the timer will check again. */
  private async checkAfterChange(tenant: string): Promise<void> {
    await this.check(tenant).catch((error: unknown) =>
      this.parts.logger.warn({ tenant, cause: messageOf(error) }, 'Spending could not be checked'),
    );
  }
}
