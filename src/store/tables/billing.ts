export interface BillingTables {}
