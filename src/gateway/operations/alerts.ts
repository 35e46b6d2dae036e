import type { AlertOperations } from '../../protocol/index.js';
import type { OperationTable } from './operation.js';
import type { RuleTable } from './rule.js';

export const ALERT_OPERATIONS: OperationTable<keyof AlertOperations> = {};

export const ALERT_RULES: RuleTable<keyof AlertOperations> = {};
