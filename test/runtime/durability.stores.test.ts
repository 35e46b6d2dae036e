import { describe, expect, test } from 'vitest';
import { chain, end, exclusive, flow, model, start, task, tasks, timer } from '../support/bpmn.js';
import { countOf, eventually, FORGETFUL, JOURNAL_ONLY, manualWorker, openTestNode } from '../support/node.js';

const range = (length) => [...Array(length).keys()];
const turn = () => new Promise((resolve) => setTimeout(resolve, 50));
const emptied = ({ ownership }) =>
  eventually(() => expect(ownership.runtime.gauges().residentInstances).toBe(0));

/** Holds back the store's next append until the test lets it go. */
function holdAppend(store) {
  const append = store.append.bind(store);
  return new Promise((onHeld) => {
    store.append = (entries) => {
      store.append = append;
      return new Promise((resolve) => onHeld(() => resolve(append(entries))));
    };
  });
}

describe('nothing leaves before its commit', () => {
  test('no acknowledgement, job, read or refusal', async () => {
    const { mill, store } = await openTestNode({ settings: JOURNAL_ONLY });
    await mill.deploy([tasks('p', 'a', 'b')]);
    const { key } = await mill.start('p');
    const first = await manualWorker(mill, 'a').next();
    const second = manualWorker(mill, 'b');

    const held = holdAppend(store);
    first.complete({ done: true });
    const release = await held;
    const answers = [];
    const calls = [mill.start('p'), mill.getVariables(key), mill.updateJob(first.key, { retries: 1 })];
    const all = Promise.allSettled(calls.map((call) => call.finally(() => answers.push(1))));
    await turn();
    expect([answers, second.arrived]).toEqual([[], []]);

    release();
    expect((await all).map(({ status }) => status)).toEqual(['fulfilled', 'fulfilled', 'rejected']);
    expect((await second.next()).variables).toEqual({ done: true });
  });
});

describe.each([
  ['the journal', JOURNAL_ONLY],
  ['checkpoints', FORGETFUL],
  ['both', { checkpointIntervalMs: 30 }],
])('recovery from %s', (_name, settings) => {
  test('finishes what was acknowledged, and issues no key again', async () => {
    const before = await openTestNode({ settings });
    await before.mill.deploy([tasks('p', 'a', 'b')]);
    before.mill.work('a', (job) => ({ twice: job.variables.index * 2 }));
    const holding = manualWorker(before.mill, 'b', { concurrency: 10 });
    const started = await Promise.all(range(600).map((index) => before.mill.start('p', { index })));
    await eventually(() => expect(holding.arrived).toHaveLength(10));
    await turn();
    await before.crash();

    const { mill } = await openTestNode({ where: before.where, settings });
    mill.work('a', (job) => ({ twice: job.variables.index * 2 }));
    mill.work('b', () => {});
    const results = await Promise.all(started.map(({ key }) => mill.result(key)));
    expect(results.map(({ variables }) => variables.twice)).toEqual(range(600).map((index) => index * 2));
    for (const { key } of started.slice(0, 20))
      expect(countOf(await mill.getHistory(key), 'JobCompleted')).toBe(2);
    const later = await Promise.all(range(600).map(() => mill.start('p', { index: 0 })));
    expect(new Set([...started, ...later].map(({ key }) => key)).size).toBe(1200);
  });

  test('an idempotency key gives the first instance, at once, after its end and after a restart', async () => {
    const before = await openTestNode({ settings });
    await before.mill.deploy([tasks('p', 'a'), tasks('q', 'a')]);
    before.mill.work('a', () => {});
    const options = { idempotencyKey: 'record-1' };
    const [first, second] = await Promise.all([1, 2].map((n) => before.mill.run('p', { n }, options)));
    expect(second).toEqual({ ...first, duplicate: true });
    expect((await before.mill.start('q', {}, options)).duplicate).toBe(false);
    await before.mill.deploy([tasks('p', 'changed')]);
    await before.crash();

    const { mill } = await openTestNode({ where: before.where, settings });
    expect(await mill.run('p', { n: 3 }, options)).toEqual({ ...first, duplicate: true });
    expect((await mill.searchInstances({ filter: { processDefinitionId: 'p' } })).items).toHaveLength(1);
  });

  test('timers fire once, also those that fell due while the node was down', async () => {
    let offsetMs = 0;
    const clock = { now: () => Date.now() + offsetMs };
    const before = await openTestNode({ settings, clock });
    await before.mill.deploy([model('p', chain(start(), timer('wait', '=delay'), end()))]);
    const soon = await Promise.all(range(700).map(() => before.mill.start('p', { delay: 'PT1H' })));
    const late = await before.mill.start('p', { delay: 'PT3H' });
    await turn();
    await before.crash();

    offsetMs = 2 * 3_600_000;
    const { mill } = await openTestNode({ where: before.where, settings, clock });
    await eventually(async () =>
      expect((await mill.searchInstances({ filter: { state: 'ACTIVE' } })).items).toHaveLength(1),
    );
    expect(countOf(await mill.getHistory(soon[0].key), 'TimerFired')).toBe(1);
    offsetMs *= 2;
    await mill.result(late.key);
  });

  test("a remote worker's lease outlasts a restart", async () => {
    const before = await openTestNode({ settings });
    await before.mill.deploy([tasks('p', 'a')]);
    const { key } = await before.mill.start('p');
    const job = await manualWorker(before.client(), 'a').next();
    await before.crash();

    const { mill } = await openTestNode({ where: before.where, settings });
    const { next } = manualWorker(mill, 'a');
    expect((await mill.searchJobs({ filter: { processInstanceKey: key } })).items[0].deadline).toBe(
      new Date(job.deadline).toISOString(),
    );
    expect(countOf(await mill.getHistory(key), 'JobLeased')).toBe(1);
    await mill.updateJob(job.key, { timeoutMs: 1 });
    expect(await next()).toMatchObject({ key: job.key, attempt: 2 });
  });
});

test.each([
  ['append', 'fails'],
  ['append', 'is stored, but its answer is lost'],
  ['checkpoint', 'fails'],
  ['checkpoint', 'is stored, but its answer is lost'],
])('when %s %s, nothing is lost or doubled', async (method, fault) => {
  const { mill, store, ownership } = await openTestNode({ settings: { checkpointIntervalMs: 5 } });
  await mill.deploy([model('p', chain(start(), task('a'), timer('pause', 'PT0.02S'), task('b'), end()))]);
  for (const type of ['a', 'b'])
    mill.work(type, (job) => ({ steps: job.variables.steps + 1 }), { concurrency: 50 });
  const write = store[method].bind(store);
  let calls = 0;
  store[method] = async (batch) => {
    if (![1, 3, 6, 10].includes(++calls)) return write(batch);
    if (fault !== 'fails') await write(batch);
    throw new Error('injected');
  };

  let total = 0;
  while (calls < 10) {
    const results = await Promise.all(range(200).map(() => mill.run('p', { steps: 0 })));
    expect(results.map(({ variables }) => variables.steps)).toEqual(Array(200).fill(2));
    total += 200;
  }
  expect((await mill.searchInstances()).page.totalItems).toBe(total);
  expect(ownership.counters.recoveries).toBeGreaterThan(0);
});

describe('passivation', () => {
  test('waiting and finished instances leave memory, and a worker brings back those it needs', async () => {
    const node = await openTestNode({ settings: FORGETFUL });
    const { mill } = node;
    await mill.deploy([tasks('p', 'a')]);
    const started = await Promise.all(range(1500).map(() => mill.start('p')));
    const results = Promise.all(started.map(({ key }) => mill.result(key)));
    await emptied(node);
    mill.work('a', () => {});
    await results;
    await emptied(node);
  });

  test('a long instance takes further key blocks and a snapshot, and keeps its whole history', async () => {
    const before = await openTestNode({ settings: FORGETFUL });
    const loop = [
      chain(start(), task('count'), exclusive('again', 'again-last')),
      flow('again', 'count', '=n < 800'),
      chain('again', task('last'), end()),
    ];
    await before.mill.deploy([model('p', loop)]);
    const keys = new Set();
    before.mill.work('count', (job) => (keys.add(job.key), { n: job.variables.n + 1 }));
    const { key } = await before.mill.start('p', { n: 0 });
    const last = await manualWorker(before.client(), 'last').next();
    await before.close();

    const { mill, store } = await openTestNode({ where: before.where, settings: FORGETFUL });
    expect((await store.loadInstances([Number(key.slice(0, -3))]))[0].snapshot).toBeDefined();
    expect(last.key.slice(0, -3)).not.toBe(key.slice(0, -3));
    await mill.updateJob(last.key, { timeoutMs: 1 });
    mill.work('last', () => {});
    expect((await mill.result(key)).variables).toEqual({ n: 800 });
    expect([keys.size, countOf(await mill.getHistory(key), 'JobCompleted')]).toEqual([800, 801]);
  });

  test('an idempotency key expires by its own period', async () => {
    let now = Date.now();
    const node = await openTestNode({
      settings: { ...FORGETFUL, idempotencyKeyTtlMs: 1000 },
      clock: { now: () => now },
    });
    await node.mill.deploy([tasks('p')]);
    const startAgain = () => node.mill.start('p', {}, { idempotencyKey: 'k' });
    await startAgain();
    await emptied(node);
    now += 999;
    expect((await startAgain()).duplicate).toBe(true);
    now += 1;
    expect((await startAgain()).duplicate).toBe(false);
    expect((await startAgain()).duplicate).toBe(true);
  });
});
