import { z } from 'zod';
import { SECRET_LIMITS } from '../../outbound/index.js';
import type { AgentOperations } from '../../protocol/index.js';
import { NAME } from './input.js';
import { operation, type OperationTable } from './operation.js';
import type { RuleTable } from './rule.js';

const NOTHING = z.strictObject({});
const BY_NAME = z.strictObject({ name: NAME });

export const AGENT_OPERATIONS: OperationTable<keyof AgentOperations> = {
  getSecrets: operation(NOTHING, ({ secrets }, { tenant }) => secrets.list(tenant)),
  setSecret: operation(
    BY_NAME.extend({ value: z.string(), hosts: z.array(NAME).max(SECRET_LIMITS.hostsMax).optional() }),
    ({ secrets }, principal, { name, value, hosts }) => secrets.set(principal, name, value, hosts),
  ),
  deleteSecret: operation(BY_NAME, async ({ secrets }, principal, { name }) => ({
    wasDeleted: await secrets.delete(principal, name),
  })),
};

export const AGENT_RULES: RuleTable<keyof AgentOperations> = {
  getSecrets: ['secrets.manage', 'agents.read', 'agents.manage'],
  setSecret: 'secrets.manage',
  deleteSecret: 'secrets.manage',
};
