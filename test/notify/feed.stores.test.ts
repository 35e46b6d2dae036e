import { expect, test } from 'vitest';
import { defineProcess } from '../../src/builder/index.js';
import { FEED_LIMITS } from '../../src/notify/index.js';
import { eventually, FORGETFUL } from '../support/node.js';
import { openNotifyingNode } from './node.js';

const loop = { collection: '=items', element: 'item', output: { collection: 'all', element: '=item' } };
const MODELS = [
  defineProcess('outer')
    .start()
    .serviceTask('first', { type: 'step', retries: 3 })
    .callActivity('call', { process: 'inner' })
    .serviceTask('each', { type: 'step', retries: 3, multiInstance: loop })
    .end(),
  defineProcess('inner').start().serviceTask('inside', { type: 'step', retries: 3 }).end(),
  defineProcess('wide')
    .start()
    .task('each', { multiInstance: loop })
    .serviceTask('rest', { type: 'none' })
    .end(),
  defineProcess('short').start().end(),
].map((model) => model.build());

const numbers = (count) => Array.from({ length: count }, (_, index) => index);

async function readAll(mill, options = {}) {
  const pages = [];
  for await (const page of mill.feed(options)) pages.push(page);
  return {
    pages,
    events: pages.flatMap(({ events }) => events),
    cursor: pages.at(-1)?.cursor ?? options.after,
  };
}

/** Each instance's events, in the order in which they came, are its history. */
async function expectHistories(mill, events, keys) {
  expect(new Set(events.map(({ id }) => id)).size).toBe(events.length);
  const byRoot = {};
  for (const event of events) (byRoot[event.rootProcessInstanceKey] ??= []).push(event);
  expect(Object.keys(byRoot).sort()).toEqual([...keys].sort());
  for (const key of keys) {
    const entries = byRoot[key].map(({ type, time, key, elementId, processInstanceKey, details }) => {
      return { type, time, key, elementId, processInstanceKey, details };
    });
    expect(entries).toEqual(await mill.getHistory(key));
  }
}

test('the feed equals the histories across pages of any size, restarts and kills', async () => {
  const [keys, events] = [[], []];
  let where, after, node;
  let seed = 7;
  const random = (below) => (seed = (seed * 48_271) % 2_147_483_647) % below;
  const readPage = async () => {
    const limit = 1 + random(60);
    const page = await node.mill.readFeed({ after, limit });
    expect(page.events.length).toBeLessThanOrEqual(limit);
    events.push(...page.events);
    after = page.cursor;
  };
  for (const ending of ['crash', 'close', 'crash', undefined]) {
    node = await openNotifyingNode({ where, settings: FORGETFUL });
    where = node.where;
    if (keys.length === 0) await node.mill.deploy(MODELS);
    const work = async ({ attempt, key }) => {
      await new Promise((resolve) => setTimeout(resolve, random(25)));
      if (attempt === 1 && random(4) === 0) throw new Error('Once more');
      return { last: key, big: 2n ** 70n };
    };
    node.mill.work('step', work, { timeoutMs: 300, concurrency: 50 });
    for (let round = 0; round < 6; round++) {
      keys.push((await node.mill.start('outer', { items: numbers(1 + random(4)) })).key);
      await readPage();
    }
    await node[ending]?.();
  }
  await eventually(async () => {
    await readPage();
    expect((await node.mill.searchInstances({ filter: { state: 'ACTIVE' } })).items).toEqual([]);
  });
  events.push(...(await readAll(node.mill, { after, limit: 37 })).events);
  await expectHistories(node.mill, events, keys);
  expect(events.filter(({ type }) => type === 'JobFailed').length).toBeGreaterThan(0);

  // Ids and order do not depend on how it was paged.
  const byId = (a, b) => a.id.localeCompare(b.id);
  expect((await readAll(node.mill)).events.sort(byId)).toEqual(events.sort(byId));
});

test('a huge instance comes in bounded pages, from a node that has not seen the earlier ones too', async () => {
  const first = await openNotifyingNode();
  await first.mill.deploy(MODELS);
  const { key } = await first.mill.start('wide', { items: numbers(1100) });
  await eventually(async () => expect((await first.mill.getWaits(key))[0]?.elementId).toBe('rest'));
  for (const round of numbers(5)) await first.mill.setVariables(key, { text: String(round).repeat(600_000) });
  const page = await first.mill.readFeed({ limit: 2500 });
  expect(page).toMatchObject({ hasMore: true, events: { length: 2500 } });
  await first.close();

  const { mill } = await openNotifyingNode({ where: first.where });
  const { pages, events } = await readAll(mill, { after: page.cursor, limit: 700 });
  await expectHistories(mill, [...page.events, ...events], [key]);
  const sizes = pages.map((each) => JSON.stringify(each).length);
  expect(Math.max(...sizes)).toBeLessThan(FEED_LIMITS.pageBytesMax + 700_000);
});

test('it starts from now or from a time, filters, waits, and keeps tenants apart', async () => {
  const { mill, client } = await openNotifyingNode({ settings: FORGETFUL });
  const other = client('other');
  await Promise.all([mill.deploy(MODELS), other.deploy(MODELS)]);
  mill.work('step', () => ({}));
  const early = await mill.run('outer', { items: [1] });
  const foreign = await other.run('short');
  const { cursor, events: none } = await mill.readFeed({ from: 'now' });
  expect(none).toEqual([]);
  await new Promise((resolve) => setTimeout(resolve, 5));
  const from = new Date().toISOString();

  const waiting = mill.readFeed({ after: cursor, waitMs: 20_000 });
  const late = await mill.run('short');
  await expectHistories(mill, (await waiting).events, [late.key]);
  await expectHistories(mill, (await readAll(mill, { from })).events, [late.key]);
  await expectHistories(mill, (await mill.readFeed({ until: cursor })).events, [early.key]);
  await expectHistories(other, (await readAll(other)).events, [foreign.key]);
  expect((await mill.readFeed({ from: '9999-01-01T00:00:00Z' })).events).toEqual([]);

  const { events } = await readAll(mill, { processIds: ['inner'], types: ['JobLeased', 'ProcessCalled'] });
  const inner = { tenantId: '<default>', processDefinitionId: 'inner', rootProcessInstanceKey: early.key };
  expect(events).toMatchObject([
    { ...inner, type: 'ProcessCalled' },
    { ...inner, type: 'JobLeased', details: { attempt: 1 } },
  ]);

  await expect(other.readFeed({ after: cursor })).rejects.toThrow('of another tenant or store');
  for (const query of [{ after: `B${cursor.slice(2)}` }, { after: '' }, { from: 'then' }, { limit: 5001 }])
    await expect(mill.readFeed(query)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
});

test('a reader gets only the processes that it may read, and reads at once are bounded', async () => {
  const { mill, notifier } = await openNotifyingNode();
  await mill.deploy(MODELS);
  await Promise.all([mill.run('short'), mill.start('inner')]);
  const { events, cursor } = await notifier.feed.read('<default>', {}, (id) => id === 'inner');
  expect([...new Set(events.map((event) => event.processDefinitionId))]).toEqual(['inner']);

  const read = () => notifier.feed.read('<default>', { after: cursor }, () => true);
  const reads = await Promise.allSettled(numbers(FEED_LIMITS.readsMax + 1).map(read));
  expect(reads.filter(({ status }) => status === 'rejected')).toMatchObject([
    { reason: { code: 'RESOURCE_EXHAUSTED' } },
  ]);
  await read();
});
