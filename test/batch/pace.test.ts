import { describe, expect, it } from 'vitest';
import { Pace, restAfter } from '../../src/batch/pace.js';
import { eventually, JOURNAL_ONLY, manualWorker } from '../support/node.js';
import { MARK, nodeWith, startMany } from './support.js';

describe('the pace of batches', () => {
  it('fits a step to a quarter of a second, or to half a second when it is alone, within bounds', async () => {
    const { ownership, mill } = await nodeWith(1);
    const pace = new Pace(ownership, async () => {});
    const sizeAfter = (size, tookMs, isOnlyBatch = false) => pace.stepSize({ size, tookMs }, isOnlyBatch);
    expect([sizeAfter(100, 1), sizeAfter(1000, 500), sizeAfter(60, 5000)]).toEqual([800, 500, 50]);
    expect([sizeAfter(1000, 500, true), sizeAfter(9000, 100, true)]).toEqual([1000, 20_000]);
    await mill.start('waiting');
    expect(sizeAfter(1000, 500, true)).toBe(500);
  });

  it('hardly rests on an idle node, and takes a tenth of a saturated one', () => {
    expect([0, 0.5, 0.75, 1].map((load) => restAfter(200, load))).toEqual([5, 5, 450, 1800]);
  });

  it('keeps fewer in flight beside live traffic, and of a large repair', async () => {
    const { ownership, mill } = await nodeWith(1);
    const pace = new Pace(ownership, async () => {});
    expect([pace.inFlightMax(MARK, 100), pace.inFlightMax(MARK, 4_000_000)]).toEqual([4000, 2]);
    await mill.start('waiting');
    expect(pace.inFlightMax(MARK, 100)).toBe(50);
  });

  it('holds back before the node would refuse starts, and not for ever', async () => {
    const { ownership, mill } = await nodeWith(30, { settings: { ...JOURNAL_ONLY, residentCountMax: 100 } });
    let restedMs = 0;
    const pace = new Pace(ownership, async (ms) => void (restedMs += ms));
    await pace.rest(100, false);
    expect(restedMs).toBe(5);
    await startMany(mill, 50);
    await pace.rest(100, false);
    expect([pace.isCrowded, Math.floor(restedMs / 1000)]).toEqual([true, 1]);
  });

  it('counts a backlog of jobs only while workers take them', async () => {
    const { ownership, mill } = await nodeWith(30, { settings: { backlogMax: 40 } });
    const pace = new Pace(ownership, async () => {});
    expect(pace.isCrowded).toBe(false);
    await manualWorker(mill, 'waiting', { concurrency: 1 }).next();
    await eventually(() => expect(pace.isCrowded).toBe(true));
  });
});
