import { z } from 'zod';
import { SOURCE_DEFINITION, SOURCE_NAME } from '../../inbound/index.js';
import {
  type Principal,
  type SourceOperations,
  type SourceTarget,
  TidemillError,
} from '../../protocol/index.js';
import { done, operation, type OperationTable, type Services } from './operation.js';
import type { RuleTable } from './rule.js';

const BY_NAME = z.strictObject({ name: SOURCE_NAME });
const REJECTION = BY_NAME.extend({
  key: z.string().regex(/^[\da-f]{32}$/, 'expected the key of a rejected message'),
});

/** A source acts with nobody signed in, so it may do only what its author could. */
function checkTarget({ access }: Services, principal: Principal, to: SourceTarget): void {
  const isStart = 'process' in to;
  const permission = isStart ? 'instances.start' : 'events.send';
  if (!access.can(principal, permission, isStart ? to.process : undefined))
    throw new TidemillError('FORBIDDEN', `A source with this target needs the permission ${permission}`);
}

export const SOURCE_OPERATIONS: OperationTable<keyof SourceOperations> = {
  getSources: operation(z.strictObject({}), ({ sources }, { tenant }) => sources.list(tenant)),
  getSource: operation(BY_NAME, ({ sources }, { tenant }, { name }) => sources.get(tenant, name)),
  createSource: operation(
    SOURCE_DEFINITION.extend({ isEnabled: z.boolean().default(true) }),
    (services, principal, { isEnabled, ...definition }) => {
      checkTarget(services, principal, definition.to);
      return services.sources.create(principal, definition, isEnabled);
    },
  ),
  updateSource: operation(SOURCE_DEFINITION, (services, principal, definition) => {
    checkTarget(services, principal, definition.to);
    return services.sources.update(principal, definition);
  }),
  enableSource: operation(BY_NAME, ({ sources }, principal, { name }) =>
    sources.setEnabled(principal, name, true),
  ),
  disableSource: operation(BY_NAME, ({ sources }, principal, { name }) =>
    sources.setEnabled(principal, name, false),
  ),
  deleteSource: operation(BY_NAME, async ({ sources }, principal, { name }) => ({
    existed: await sources.remove(principal, name),
  })),
  getSourceRejections: operation(BY_NAME, ({ sources }, { tenant }, { name }) =>
    sources.rejections(tenant, name),
  ),
  retrySourceRejection: operation(REJECTION, ({ sources }, principal, { name, key }) =>
    sources.retry(principal, name, key),
  ),
  discardSourceRejection: operation(REJECTION, ({ sources }, principal, { name, key }) =>
    done(sources.discard(principal, name, key)),
  ),
};

export const SOURCE_RULES: RuleTable<keyof SourceOperations> = {
  getSources: ['agents.read', 'agents.manage'],
  getSource: ['agents.read', 'agents.manage'],
  createSource: 'agents.manage',
  updateSource: 'agents.manage',
  enableSource: 'agents.manage',
  disableSource: 'agents.manage',
  deleteSource: 'agents.manage',
  // These hold the messages' bodies.
  getSourceRejections: 'agents.manage',
  retrySourceRejection: 'agents.manage',
  discardSourceRejection: 'agents.manage',
};
