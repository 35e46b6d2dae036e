import { describe, expect, it } from 'vitest';
import { TidemillError } from '../../src/protocol/index.js';
import { eventually, FORGETFUL, JOURNAL_ONLY, openTestNode } from '../support/node.js';
import { ALL, allOutcomes, intercept, MARK, nodeWith, timesRepaired } from './support.js';

const COUNT = 120;
const once = (keys) => keys.map(() => 1);

/** Creates a batch that gets `count` repairs onto the disk and no further, with the last step's outcomes unrecorded. */
async function stalled(node, count, repair = MARK) {
  let [begun, finished] = [0, 0];
  intercept(node, async (apply) => {
    if (begun++ >= count) throw new TidemillError('UNAVAILABLE', 'Stalled');
    await apply();
    finished++;
  });
  const { batchKey } = await node.mill.createBatch(ALL, repair);
  await eventually(() => expect([finished, begun > count]).toEqual([count, true]));
  return batchKey;
}

describe('a batch that is cut short', () => {
  it.each([
    [0, JOURNAL_ONLY],
    [20, FORGETFUL],
    [70, JOURNAL_ONLY],
  ])(
    'after %i repairs carries on by itself after a crash, and repairs each instance once',
    async (count, settings) => {
      const first = await nodeWith(COUNT, { settings });
      const batchKey = await stalled(first, count);
      await first.crash();
      const { mill } = await openTestNode({ where: first.where });
      expect(await mill.watchBatch(batchKey)).toMatchObject({ state: 'COMPLETED', doneCount: COUNT });
      expect(await timesRepaired(mill, first.keys)).toEqual(once(first.keys));
    },
  );

  it('does not take an instance that it ended for a refusal', async () => {
    const first = await nodeWith(COUNT, { settings: FORGETFUL });
    const batchKey = await stalled(first, 20, { kind: 'terminate' });
    await first.close();
    const { mill } = await openTestNode({ where: first.where });
    expect(await mill.watchBatch(batchKey)).toMatchObject({ doneCount: COUNT, refusedCount: 0 });
  });

  it('finishes the step in hand even if it was cancelled, so that no repair goes unreported', async () => {
    const first = await nodeWith(COUNT);
    const batchKey = await stalled(first, 20);
    const { runningCount, endDate } = await first.mill.cancelBatch(batchKey);
    expect([runningCount > 20, endDate]).toEqual([true, null]);
    await first.crash();
    const { mill } = await openTestNode({ where: first.where });
    expect(await mill.watchBatch(batchKey)).toMatchObject({ state: 'CANCELED', doneCount: runningCount });
    const outcomes = await allOutcomes(mill, batchKey);
    expect(await timesRepaired(mill, first.keys)).toEqual(
      outcomes.map(({ outcome }) => Number(outcome === 'DONE')),
    );
  });

  it('carries on when a failed commit has replaced the runtime', async () => {
    const node = await nodeWith(COUNT);
    const { mill, store, keys, ownership } = node;
    const append = store.append.bind(store);
    intercept(node, (apply, key) => {
      if (key === keys[60] && ownership.counters.recoveries === 0) {
        // It reaches the disk, and the node does not learn so.
        store.append = async (entries) => {
          store.append = append;
          await append(entries);
          throw new Error('The answer was lost');
        };
      }
      return apply();
    });
    const { batchKey } = await mill.createBatch(ALL, MARK);
    expect(await mill.watchBatch(batchKey)).toMatchObject({ doneCount: COUNT });
    expect(ownership.counters.recoveries).toBe(1);
    expect(await timesRepaired(mill, keys)).toEqual(once(keys));
  });
});
