import type { AccessOperations } from '../../protocol/index.js';
import type { OperationTable } from './operation.js';
import type { RuleTable } from './rule.js';

export const ACCESS_OPERATIONS: OperationTable<keyof AccessOperations> = {};

export const ACCESS_RULES: RuleTable<keyof AccessOperations> = {};
