import type { SourceOperations } from '../../protocol/index.js';
import type { OperationTable } from './operation.js';
import type { RuleTable } from './rule.js';

export const SOURCE_OPERATIONS: OperationTable<keyof SourceOperations> = {};

export const SOURCE_RULES: RuleTable<keyof SourceOperations> = {};
