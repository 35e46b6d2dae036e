// Times are of the engine's clock, and money is decimal text. Prices and plans belong to the default tenant.

/** Never changed or deleted. */
export interface PriceVersionTable {
  tenant: string;
  policy: string;
  version: number;
  currency: string;
  time_zone: string;
  effective_time: number;
  /** JSON. */
  rates: string;
  creation_time: number;
}

export interface BillingPlanTable {
  tenant: string;
  name: string;
  policy: string;
  currency: string;
  fee: string;
  /** JSON. */
  included: string;
  is_public: number;
  description: string;
}

export interface BillingAccountTable {
  tenant: string;
  time_zone: string;
  is_prepaid: number;
}

export interface PlanAssignmentTable {
  tenant: string;
  effective_time: number;
  plan: string | null;
}

export interface CreditTable {
  tenant: string;
  reference: string;
  /** The order of the tenant's grants. */
  sequence: number;
  amount: string;
  currency: string;
  /** By the months that have been closed. */
  drawn: string;
  grant_time: number;
  expiry_time: number | null;
  revocation_time: number | null;
  note: string;
}

export interface BudgetTable {
  tenant: string;
  name: string;
  amount: string;
  currency: string;
  period: 'day' | 'month';
  process_id: string | null;
  /** JSON. */
  thresholds: string;
  /** JSON. */
  emails: string;
  /** JSON: the ids of the mails that have been queued for its latest period. */
  mailed: string;
}

/** The latest check's verdict, so that a node refuses starts before it has priced anything. */
export interface BillingBarTable {
  tenant: string;
  /** JSON. */
  bars: string;
}

/** A closed month. Never changed. */
export interface StatementTable {
  tenant: string;
  period: string;
  end_time: number;
  /** JSON. */
  summary: string;
  /** JSON: its lines and credits. */
  details: string;
  /** JSON: the bytes of each process at its end. */
  stored: string;
}

export interface BillingTables {
  price_version: PriceVersionTable;
  billing_plan: BillingPlanTable;
  billing_account: BillingAccountTable;
  plan_assignment: PlanAssignmentTable;
  credit: CreditTable;
  budget: BudgetTable;
  billing_bar: BillingBarTable;
  statement: StatementTable;
}
