import type { BillingOperations } from '../../protocol/index.js';
import type { OperationTable } from './operation.js';
import type { RuleTable } from './rule.js';

export const BILLING_OPERATIONS: OperationTable<keyof BillingOperations> = {};

export const BILLING_RULES: RuleTable<keyof BillingOperations> = {};
