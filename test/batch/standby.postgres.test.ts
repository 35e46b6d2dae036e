import { expect, it, onTestFinished } from 'vitest';
import { DEFAULT_TENANT } from '../../src/protocol/index.js';
import { openNode } from '../../src/server/index.js';
import { eventually } from '../support/node.js';
import { ALL, intercept, MARK, nodeWith } from './support.js';

it('leaves a batch to the node that serves, and carries it on after taking over', async () => {
  const first = await nodeWith(200);
  const { batchKey } = await first.mill.createBatch(ALL, MARK, { ratePerSecond: 100 });
  const standby = await openNode(first.where);
  onTestFinished(() => standby.close());
  const { batches, ownership } = standby.services;
  const servedWhileRepairing = new Set();
  intercept(standby, (apply) => {
    servedWhileRepairing.add(ownership.serving);
    return apply();
  });
  const principal = { username: 'test', tenant: DEFAULT_TENANT };
  await expect(batches.command(principal, batchKey, { name: 'cancel' })).rejects.toMatchObject({
    code: 'UNAVAILABLE',
  });
  await first.close();
  await eventually(async () =>
    expect(await batches.get(DEFAULT_TENANT, batchKey)).toMatchObject({ state: 'COMPLETED', doneCount: 200 }),
  );
  expect([...servedWhileRepairing]).toEqual([true]);
});
