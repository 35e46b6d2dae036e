import { expect, onTestFinished } from 'vitest';
import { embed } from '../../src/gateway/index.js';
import { DEFAULT_TENANT, SILENT_LOGGER } from '../../src/protocol/index.js';
import { chain, end, exclusive, flow, model, parallel, start, task } from '../support/bpmn.js';
import { openTestNode } from '../support/node.js';

export async function openWithUsers() {
  const node = await openTestNode();
  const [ann, bob] = ['ann', 'bob'].map((username) => {
    const mill = embed(node.sessions, { username, tenant: DEFAULT_TENANT }, { logger: SILENT_LOGGER });
    onTestFinished(() => mill.close({ timeoutMs: 0 }));
    return mill;
  });
  return { ...node, ann, bob };
}

export const refusal = (code, text) => ({ code, message: expect.stringContaining(text) });

export const auditOf = async (mill) =>
  (await mill.searchAudit({ sort: [{ field: 'auditKey' }] })).items.map(
    ({ username, action }) => `${username} ${action}`,
  );

/** One branch is chosen, and the join waits for both. */
export const deadlocking = (id) =>
  model(
    id,
    chain(start(), exclusive('choose', 'choose-a'), task('a'), parallel('join'), end()),
    flow('choose', 'b', '=1 > 2'),
    chain(task('b'), 'join'),
  );
