import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import { describe, expect, it } from 'vitest';
import { FencedError } from '../../src/store/index.js';
import { freshStore } from '../support/stores.js';
import {
  bytes,
  checkpoint,
  entry,
  ID,
  incident,
  instance,
  LEASE_MS,
  open,
  openClaimed,
  positions,
} from './fixtures.js';

describe('the journal', () => {
  it('is empty in a new store', async () => {
    const { store } = await openClaimed();
    await store.append([]);
    await store.checkpoint([]);
    expect(await store.recover(0)).toEqual({ position: 0, state: undefined, journal: [] });
  });

  it("returns each partition's entries in order after reopening", async () => {
    const { store, options, first, second } = await openClaimed();
    await store.append([entry(first, 1), entry(second, 1, bytes('other')), entry(first, 2)]);
    await store.append([entry(first, 3, new Uint8Array())]);
    await store.close();

    const reopened = await open(options);
    expect((await reopened.recover(0)).journal).toEqual([
      { position: 1, records: bytes('entry 1') },
      { position: 2, records: bytes('entry 2') },
      { position: 3, records: new Uint8Array() },
    ]);
    expect((await reopened.recover(1)).journal).toEqual([{ position: 1, records: bytes('other') }]);
  });

  it("stores only the part of a buffer that a view covers, and leaves the caller's buffer usable", async () => {
    const { store, first } = await openClaimed();
    const whole = new Uint8Array(randomBytes(3_000_000));
    const view = whole.subarray(1000, 2_001_000);
    await store.append([entry(first, 1, view)]);
    expect(whole.length).toBe(3_000_000);
    expect(Buffer.compare((await store.recover(0)).journal[0]!.records, view)).toBe(0);
  });

  it('keeps the largest positions of the last partitions apart', async () => {
    const { store, claims } = await openClaimed({ ...(await freshStore()), partitionCount: 256 });
    const last = Number.MAX_SAFE_INTEGER;
    await store.append([entry(claims[254]!, last), entry(claims[255]!, last - 1), entry(claims[255]!, last)]);
    await store.checkpoint([checkpoint(claims[255]!, { position: last - 1 })]);
    expect([await positions(store, 254), await positions(store, 255)]).toEqual([[last], [last]]);
  });

  it('stores nothing of an append that repeats a position, and carries on', async () => {
    const { store, first, second } = await openClaimed();
    await store.append([entry(first, 1)]);
    await expect(store.append([entry(second, 1), entry(first, 1)])).rejects.toMatchObject({
      code: 'UNAVAILABLE',
    });
    await store.append([entry(first, 2)]);
    expect([await positions(store, 0), await positions(store, 1)]).toEqual([[1, 2], []]);
  });

  it('is trimmed by a checkpoint, in that partition only', async () => {
    const { store, first, second } = await openClaimed();
    await store.append([1, 2, 3, 4].flatMap((position) => [entry(first, position), entry(second, position)]));
    await store.checkpoint([checkpoint(second, { position: 1, state: bytes('old') })]);
    await store.checkpoint([checkpoint(second, { position: 3, state: bytes('new') })]);

    expect(await store.recover(1)).toEqual({
      position: 3,
      state: bytes('new'),
      journal: [{ position: 4, records: bytes('entry 4') }],
    });
    expect(await positions(store, 0)).toEqual([1, 2, 3, 4]);
    expect((await sql`select count(*) as count from journal`.execute(store.reads)).rows).toEqual([
      { count: 5 },
    ]);
  });

  it('never shows a gap while appends and checkpoints overlap', async () => {
    const { store, first } = await openClaimed();
    for (let position = 1; position <= 50; position++) {
      const [recovered] = await Promise.all([
        store.recover(0),
        store.checkpoint([checkpoint(first, { position: position - 1 })]),
        store.append([entry(first, position)]),
      ]);
      const found = recovered.journal.map((item) => item.position);
      expect(found).toEqual(found.map((_, index) => recovered.position + 1 + index));
      expect(recovered.position + found.length).toBeGreaterThanOrEqual(position - 1);
    }
  });
});

describe('claims', () => {
  it('cover every partition, under a higher epoch each time', async () => {
    const { store, claims } = await openClaimed();
    expect(claims).toEqual([0, 1, 2, 3].map((partition) => ({ partition, epoch: 1 })));
    expect(await store.claim('a', LEASE_MS)).toEqual(
      [0, 1, 2, 3].map((partition) => ({ partition, epoch: 2 })),
    );
  });

  it('can be renewed only by their holder, and only until it releases them', async () => {
    const { store } = await openClaimed();
    await store.release('b');
    expect([await store.renew('a', LEASE_MS), await store.renew('b', LEASE_MS)]).toEqual([true, false]);
    await store.release('a');
    expect(await store.renew('a', LEASE_MS)).toBe(false);
    expect(await store.claim('b', LEASE_MS)).toHaveLength(4);
  });

  it('are needed before the first write', async () => {
    const store = await open(await freshStore());
    await expect(store.append([entry({ partition: 0, epoch: 0 }, 1)])).rejects.toThrow(FencedError);
  });

  it('fence a whole append if one is out of date', async () => {
    const { store, first, second } = await openClaimed();
    const [current] = await store.claim('a', LEASE_MS);
    await expect(store.append([entry(current!, 1), entry(second, 1)])).rejects.toThrow(FencedError);
    await expect(store.append([entry(current!, 1), entry(first, 2)])).rejects.toThrow(FencedError);
    expect([await positions(store, 0), await positions(store, 1)]).toEqual([[], []]);
  });

  it('fence a whole checkpoint if one is out of date', async () => {
    const { store, first, second } = await openClaimed();
    const wait = { kind: 'job', name: 'send' } as const;
    await store.append([entry(first, 1)]);
    await store.checkpoint([
      checkpoint(first, { instances: [instance(ID, { waits: [wait], snapshot: bytes('s') })] }),
    ]);
    const [current] = await store.claim('a', LEASE_MS);

    const write = store.checkpoint([
      checkpoint(current!, {
        position: 1,
        instances: [instance(ID, { chunk: 1, row: { state: 1 } }), instance(ID + 256)],
        incidents: [incident('1')],
        keyBlocks: [{ block: ID + 512, instanceId: ID }],
      }),
      checkpoint(second),
    ]);

    await expect(write).rejects.toThrow(FencedError);
    expect(await positions(store, 0)).toEqual([1]);
    expect(await store.loadInstances([ID, ID + 256])).toEqual([
      { id: ID, chunkCount: 1, snapshot: bytes('s'), chunks: [] },
    ]);
    expect(await store.findWaiting({ tenant: 'acme', ...wait }, 0, 10)).toEqual([ID]);
    expect(await store.findKeyBlock(ID + 512)).toBeUndefined();
    expect(await store.reads.selectFrom('incident').selectAll().execute()).toEqual([]);
  });
});
