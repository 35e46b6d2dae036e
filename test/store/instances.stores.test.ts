import fc from 'fast-check';
import { sql } from 'kysely';
import { describe, expect, it } from 'vitest';
import { INLINE_HISTORY_BYTES_MAX } from '../../src/store/bulk-writes.js';
import type { InstanceTable, InstanceWrite, StartKeyRow } from '../../src/store/index.js';
import { bytes, checkpoint, ID, incident, instance, openClaimed } from './fixtures.js';

const COLUMNS = Object.keys(instance(ID).row) as (keyof InstanceTable)[];

async function openWriter() {
  const { store, first, second } = await openClaimed();
  const write = (...instances: InstanceWrite[]) => store.checkpoint([checkpoint(first, { instances })]);
  const rows = () => store.reads.selectFrom('instance').select(COLUMNS).orderBy('id').execute();
  return { store, first, second, write, rows };
}

describe('instances', () => {
  it('come back as written, whatever their numbers, text and bytes', async () => {
    const { store, write } = await openWriter();
    const text = fc.oneof(fc.string(), fc.string({ unit: 'binary', maxLength: 120, size: 'max' }));
    const name = text.map((value) => value.replaceAll('\0', ''));
    const row = fc.record({
      tenant: name,
      process_id: name,
      definition_key: fc.maxSafeInteger(),
      start_time: fc.maxSafeInteger(),
      end_time: fc.option(fc.maxSafeInteger()),
      business_id: fc.option(name),
      tags: fc.option(name),
    });
    let id = Number.MAX_SAFE_INTEGER;
    const property = fc.asyncProperty(
      fc.array(fc.record({ row, history: fc.uint8Array() }), { minLength: 1 }),
      async (parts) => {
        const writes = parts.map((part) => instance(id--, part));
        const ids = writes.map((item) => item.row.id);
        await write(...writes);
        const found = store.reads
          .selectFrom('instance')
          .select(COLUMNS)
          .where('id', 'in', ids)
          .orderBy('id', 'desc');
        expect(await found.execute()).toEqual(writes.map((item) => item.row));
        const loaded = (await store.loadInstances(ids)).sort((a, b) => b.id - a.id);
        expect(loaded.map((item) => item.chunks)).toEqual(writes.map((item) => [item.history]));
      },
    );
    await fc.assert(property, { numRuns: 40 });
  });

  it('are written for several partitions at once', async () => {
    const { store, first, second, rows } = await openWriter();
    const many = (partition: number) =>
      Array.from({ length: 1500 }, (_, n) => instance(ID + n * 256 + partition));
    await store.checkpoint([
      checkpoint(first, { instances: many(0) }),
      checkpoint(second, { instances: many(1) }),
    ]);
    expect(await rows()).toHaveLength(3000);
  });

  it('are loaded once each, leaving out unknown ids', async () => {
    const { store, write } = await openWriter();
    await write(instance(ID));
    expect(await store.loadInstances([])).toEqual([]);
    expect(await store.loadInstances([ID + 256, ID, ID])).toEqual([
      { id: ID, chunkCount: 1, snapshot: undefined, chunks: [bytes('chunk 0')] },
    ]);
  });

  it('take their changing columns from a later chunk', async () => {
    const { write, rows } = await openWriter();
    await write(instance(ID, { row: { wake_at: 5, business_id: 'b-1' } }));
    const changes = { process_id: 'refund', definition_key: 8, state: 2, has_incident: 1, end_time: 9 };
    const later = instance(ID, { chunk: 1, row: { ...changes, business_id: 'b-1' } });
    await write(later);
    expect(await rows()).toEqual([later.row]);
  });

  it.each([INLINE_HISTORY_BYTES_MAX, INLINE_HISTORY_BYTES_MAX + 1])(
    'keep their chunks in order after a first one of %i bytes',
    async (size) => {
      const { store, write } = await openWriter();
      const history = new Uint8Array(size).fill(7);
      await write(instance(ID, { history }));
      expect((await store.loadInstances([ID]))[0]?.chunks).toEqual([history]);
      const inline = await sql`select id from instance where history is not null`.execute(store.reads);
      expect(inline.rows).toHaveLength(size > INLINE_HISTORY_BYTES_MAX ? 0 : 1);

      const later = Array.from({ length: 11 }, (_, index) => instance(ID, { chunk: index + 1 }));
      for (const item of later) await write(item);
      expect(await store.loadInstances([ID])).toEqual([
        {
          id: ID,
          chunkCount: 12,
          snapshot: undefined,
          chunks: [history, ...later.map((item) => item.history)],
        },
      ]);
    },
  );

  it('load from their latest snapshot, unless asked for whole or ended', async () => {
    const { store, write } = await openWriter();
    const chunks = (...numbers: number[]) => numbers.map((number) => bytes(`chunk ${number}`));
    await write(instance(ID, { snapshot: bytes('first') }));
    await write(instance(ID, { chunk: 1, snapshot: bytes('second') }));
    await write(instance(ID, { chunk: 2 }));
    expect(await store.loadInstances([ID])).toEqual([
      { id: ID, chunkCount: 3, snapshot: bytes('second'), chunks: chunks(2) },
    ]);
    expect(await store.loadInstances([ID], { whole: true })).toEqual([
      { id: ID, chunkCount: 3, snapshot: undefined, chunks: chunks(0, 1, 2) },
    ]);

    await write(instance(ID, { chunk: 3, row: { state: 1 }, snapshot: bytes('last') }));
    expect(await store.loadInstances([ID])).toEqual([
      { id: ID, chunkCount: 4, snapshot: undefined, chunks: chunks(0, 1, 2, 3) },
    ]);
  });

  it('are not written at all if one of them cannot be', async () => {
    const { write, rows } = await openWriter();
    await write(instance(ID));
    await expect(write(instance(ID + 256), instance(ID))).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    expect(await rows()).toHaveLength(1);
  });
});

describe('waits', () => {
  const send = { kind: 'job', name: 'send' } as const;
  const leased = { kind: 'lease', name: 'send' } as const;

  it('are found by tenant, kind and name, a page at a time', async () => {
    const { store, write } = await openWriter();
    await write(
      ...[3, 1, 2].map((n) => instance(ID + n, { waits: [send, send] })),
      instance(ID + 4, { waits: [leased, { kind: 'job', name: 'other' }] }),
      instance(ID + 5, { waits: [send], row: { tenant: 'other' } }),
    );
    expect(await store.findWaiting({ tenant: 'acme', ...send }, 0, 2)).toEqual([ID + 1, ID + 2]);
    expect(await store.findWaiting({ tenant: 'acme', ...send }, ID + 2, 2)).toEqual([ID + 3]);
  });

  it('are replaced by each write, also by equal ones', async () => {
    const { store, write } = await openWriter();
    const waits = () => store.reads.selectFrom('wait').select(['kind', 'name']).execute();
    await write(instance(ID, { waits: [send, leased] }));
    await write(instance(ID, { chunk: 1, waits: [send] }));
    expect(await waits()).toEqual([send]);
    await write(instance(ID, { chunk: 2 }));
    expect(await waits()).toEqual([]);
  });

  it('for a time come in order of time, then id', async () => {
    const { store, write } = await openWriter();
    await write(...[20, 10, null, 10, 30].map((wake_at, n) => instance(ID + n, { row: { wake_at } })));
    await write(instance(ID + 4, { chunk: 1 }));
    expect(await store.findWakes({ wakeAt: 0, id: 0 }, 1)).toEqual([{ wakeAt: 10, id: ID + 1 }]);
    expect(await store.findWakes({ wakeAt: 10, id: ID + 1 }, 10)).toEqual([
      { wakeAt: 10, id: ID + 3 },
      { wakeAt: 20, id: ID },
    ]);
  });
});

describe('rows beside instances', () => {
  const startKey = (key: string, parts: Partial<StartKeyRow> = {}): StartKeyRow => {
    return {
      tenant: 'acme',
      processId: 'order',
      key,
      instanceId: ID,
      definitionKey: 7,
      expiresAt: 100,
      ...parts,
    };
  };

  it('replace an incident by its key', async () => {
    const { store, first } = await openWriter();
    const resolved = incident('1', { resolution_time: 5, job_key: '9', message: 'é'.repeat(10_000) });
    await store.checkpoint([checkpoint(first, { incidents: [incident('1'), incident('2')] })]);
    await store.checkpoint([checkpoint(first, { incidents: [resolved] })]);
    expect(await store.reads.selectFrom('incident').selectAll().orderBy('key').execute()).toEqual([
      resolved,
      incident('2'),
    ]);
  });

  it('lead from a block of keys to its instance', async () => {
    const { store, first } = await openWriter();
    await store.checkpoint([checkpoint(first, { keyBlocks: [{ block: 9e15, instanceId: ID }] })]);
    expect([await store.findKeyBlock(9e15), await store.findKeyBlock(ID)]).toEqual([ID, undefined]);
  });

  it('give start keys in the order asked, and replace them by key', async () => {
    const { store, first } = await openWriter();
    const [odd, digits, renewed] = [
      startKey('"a\\\n😀'),
      startKey('007'),
      startKey('b', { instanceId: ID + 1 }),
    ];
    await store.checkpoint([checkpoint(first, { startKeys: [odd, digits, startKey('b')] })]);
    await store.checkpoint([checkpoint(first, { startKeys: [renewed] })]);
    const asked = [
      startKey('b'),
      startKey('7'),
      odd,
      startKey('b', { tenant: 'x' }),
      startKey('b', { processId: 'x' }),
      digits,
      odd,
    ];
    expect(await store.findStartKeys(asked)).toEqual([
      renewed,
      undefined,
      odd,
      undefined,
      undefined,
      digits,
      odd,
    ]);
    expect(await store.findStartKeys([])).toEqual([]);
  });

  it('lose only expired start keys to a purge, up to its limit', async () => {
    const { store, first } = await openWriter();
    const startKeys = [10, 20, 30, 31].map((expiresAt) => startKey(`k${expiresAt}`, { expiresAt }));
    await store.checkpoint([checkpoint(first, { startKeys })]);
    expect([await store.purgeExpired(30, 2), await store.purgeExpired(30, 2)]).toEqual([2, 1]);
    expect(await store.findStartKeys(startKeys)).toEqual([undefined, undefined, undefined, startKeys[3]]);
  });
});
