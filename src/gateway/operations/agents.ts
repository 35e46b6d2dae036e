import type { AgentOperations } from '../../protocol/index.js';
import type { OperationTable } from './operation.js';
import type { RuleTable } from './rule.js';

export const AGENT_OPERATIONS: OperationTable<keyof AgentOperations> = {};

export const AGENT_RULES: RuleTable<keyof AgentOperations> = {};
