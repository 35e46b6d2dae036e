import type { InboxOperations } from '../../protocol/index.js';
import type { OperationTable } from './operation.js';
import type { RuleTable } from './rule.js';

export const INBOX_OPERATIONS: OperationTable<keyof InboxOperations> = {};

export const INBOX_RULES: RuleTable<keyof InboxOperations> = {};
