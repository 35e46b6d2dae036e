export interface BillingOperations {}
