// Locks, pauses, suspensions and the variable index, through the store and across restarts.
import { describe, expect, test } from 'vitest';
import { createEngine } from '../../src/index.js';
import { seeded } from '../support/driver.js';
import { defineProcess, job, jobsThenEnd } from '../support/kit.js';
import { countOf, eventually, FORGETFUL, JOURNAL_ONLY, openTestNode } from '../support/node.js';

const p = (options) => defineProcess('p', options).start();
const account = (key) => ({ locks: [{ name: 'account', key }] });
const waitOf = async (mill, key) => (await mill.getWaits(key)).at(-1);
const kindsOf = (mill, keys) => Promise.all(keys.map(async (key) => (await waitOf(mill, key))?.kind));

async function open(settings, ...models) {
  const node = await openTestNode({ settings });
  await node.mill.deploy(models.map((model) => model.build()));
  return node;
}

async function restart(node, settings) {
  await node.crash();
  return openTestNode({ where: node.where, settings });
}

describe('atomic sections', () => {
  test('transfers in every direction never overlap on an account, and all finish', async () => {
    const { mill } = await open(
      {},
      p()
        .subProcess('transfer', account('=[from, to]'), (sub) => jobsThenEnd('read', 'write')(sub.start()))
        .end(),
    );
    const balances = [0, 0, 0, 0];
    const expected = [...balances];
    mill.work('read', ({ variables: { from, to } }) => ({ seen: [balances[from], balances[to]] }));
    mill.work(
      'write',
      ({ variables: { from, to, seen } }) =>
        void ([balances[from], balances[to]] = [seen[0] - 1, seen[1] + 1]),
    );
    const { pick } = seeded(1);
    const runs = Array.from({ length: 60 }, (_, index) => {
      const from = pick([0, 1, 2, 3]);
      const to = (from + pick([1, 2, 3])) % 4;
      [expected[from], expected[to]] = [expected[from] - 1, expected[to] + 1];
      // Keys spread the instances over the partitions.
      return mill.run('p', { from, to }, { idempotencyKey: `k${index}` });
    });
    await Promise.all(runs);
    expect(balances).toEqual(expected);
  });

  test.each([FORGETFUL, JOURNAL_ONLY])(
    'the queue is fair, outlasts a crash, and moves on at any exit',
    async (settings) => {
      const model = p()
        .serviceTask('a', job('a', account('=id')))
        .boundary('oops', { error: true }, (path) => path.end())
        .end();
      let node = await open(settings, model);
      const keys = [];
      for (let index = 0; index < 6; index++)
        keys.push((await node.mill.start('p', { id: 7 }, { idempotencyKey: `k${index}` })).key);
      const free = await node.mill.start('p', { id: 8 });
      expect((await waitOf(node.mill, keys[3])).why).toBe(
        `The lock 'account/7' is held by process instance ${keys[0]}, and 2 more wait ahead of this one`,
      );
      await node.mill.cancel(keys.splice(1, 1)[0]);
      const exits = [
        async (mill, key) => mill.completeJob((await waitOf(mill, key)).key),
        async (mill, key) => mill.throwError((await waitOf(mill, key)).key, 'E'),
        (mill, key) => mill.cancel(key),
        (mill, key) => mill.skip(key, 'a'),
      ];
      for (const exit of exits) {
        node = await restart(node, settings);
        expect(await kindsOf(node.mill, [free.key, ...keys])).toEqual([
          'job',
          'job',
          ...keys.slice(1).map(() => 'lock'),
        ]);
        await exit(node.mill, keys.shift());
      }
      expect(await kindsOf(node.mill, keys)).toEqual(['job']);
    },
  );

  test('a held lock is re-entrant in a called process, and another is an incident', async () => {
    const child = defineProcess('child')
      .start()
      .serviceTask('inner', job('inner', account('=inner')))
      .end();
    const { mill } = await open(
      {},
      p()
        .callActivity('call', { process: 'child', ...account('=outer') })
        .end(),
      child,
    );
    const [same, other] = [
      await mill.start('p', { outer: 1, inner: 1 }),
      await mill.start('p', { outer: 2, inner: 3 }),
    ];
    expect(await kindsOf(mill, [same.key, other.key])).toEqual(['job', 'incident']);
    expect((await waitOf(mill, other.key)).name).toBe(
      "At 'inner', the lock 'account/3' cannot be taken inside the section 'call', which does not hold it",
    );
  });

  test('a boundary timer limits the wait, and input mappings are read under the lock', async () => {
    const model = p()
      .userTask('a', { ...account('x'), inputs: { seen: '=n' } })
      .boundary('late', { timer: { duration: '=limit' } }, (path) => path.end())
      .end();
    const { mill } = await open({}, model);
    const [first, second] = [
      await mill.start('p', { limit: 'PT1H' }),
      await mill.start('p', { limit: 'PT1H', n: 1 }),
    ];
    await mill.run('p', { limit: 'PT0.05S' });
    await mill.setVariables(second.key, { n: 2 });
    await mill.cancel(first.key);
    expect((await mill.getWaits(second.key)).map(({ kind }) => kind)).toEqual(['timer', 'user-task']);
    expect(
      (await mill.searchVariables({ filter: { processInstanceKey: second.key, name: 'seen' } })).items,
    ).toMatchObject([{ value: '2' }]);
  });
});

test.each([FORGETFUL, JOURNAL_ONLY])(
  'pauses and suspensions outlast a crash, and lose nothing',
  async (settings) => {
    let node = await open(
      settings,
      jobsThenEnd('a')(p().receiveTask('r', { message: 'm', correlationKey: '=id' })),
    );
    const keys = await Promise.all([0, 1, 2].map(async (id) => (await node.mill.start('p', { id })).key));
    await node.mill.suspend(keys[0]);
    await node.mill.pause('process', 'p');
    await node.mill.pause('jobType', 'a');
    for (const id of [0, 1, 2]) await node.mill.publishMessage('m', { correlationKey: id });
    node = await restart(node, settings);
    const { mill } = node;
    mill.work('a', () => {});
    expect(await kindsOf(mill, keys)).toEqual(['message', 'message', 'message']);
    if (settings === FORGETFUL)
      await eventually(() => expect(node.ownership.runtime.gauges().residentInstances).toBe(0));
    await mill.unpause('process', 'p');
    await eventually(async () => expect(await kindsOf(mill, keys)).toEqual(['message', 'job', 'job']));
    await mill.unpause('jobType', 'a');
    await mill.resume(keys[0]);
    await Promise.all(keys.map((key) => mill.result(key)));
  },
);

test("a repair that is sent again, or repeated by a batch after the instance's end, is made once", async () => {
  let node = await open(FORGETFUL, jobsThenEnd('a', 'a2')(p()));
  const principal = { tenant: '<default>', username: 'ann' };
  const { key } = await node.mill.start('p');
  const requestId = { client: 'c', sequence: 1, answeredBelow: 0 };
  for (const [repair, options] of [
    [{ kind: 'skip', elementId: 'a' }, { requestId }],
    [{ kind: 'terminate' }, { batchKey: '1' }],
  ]) {
    await node.services.repairs.apply(principal, key, repair, options);
    node = await restart(node, FORGETFUL);
    await node.services.repairs.apply(principal, key, repair, options);
  }
  expect(countOf(await node.mill.getHistory(key), 'Operated')).toBe(2);
  expect((await node.mill.searchAudit({ filter: { username: 'ann' } })).items).toMatchObject([
    { action: 'instance.skip', subject: key },
  ]);
  await expect(node.client({}, 'other').suspend(key)).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test('a searchable variable is found by its index, with versions that do not mark it', async () => {
  const { mill, store } = await open(FORGETFUL, jobsThenEnd('a')(p()));
  const old = await mill.start('p', { order: 'x' });
  await mill.deploy([
    jobsThenEnd('a')(p({ variables: { order: { type: 'string', searchable: true } } })).build(),
  ]);
  const long = 'y'.repeat(300);
  const [changed, same, first] = await Promise.all(
    ['x', 'x', `${long}1`, `${long}2`].map((order) => mill.start('p', { order })),
  );
  const find = async (value) =>
    (
      await mill.searchInstances({
        filter: { processDefinitionId: 'p', variables: [{ name: 'order', value: JSON.stringify(value) }] },
      })
    ).items
      .map(({ processInstanceKey }) => processInstanceKey)
      .sort();
  expect(await find('x')).toEqual([old.key, changed.key, same.key].sort());
  await mill.setVariables(changed.key, { order: 'z' });
  await mill.cancel(changed.key);
  expect([await find('x'), await find('z'), await find(`${long}1`)]).toEqual([
    [old.key, same.key].sort(),
    [changed.key],
    [first.key],
  ]);
  // Without its row an instance is not even read.
  await store.transaction((db) => db.deleteFrom('variable').where('value', '=', '"z"').execute());
  expect(await find('z')).toEqual([]);
});

test('incidents that differ only in their data have one cause', async () => {
  const { mill, store, ownership } = await open({}, jobsThenEnd('a')(p()));
  for (const message of ['Order 17: status 500', 'Order A-18: status 500', 'Order 19: status 401']) {
    await mill.failJob((await waitOf(mill, (await mill.start('p')).key)).key, { message });
  }
  await ownership.runtime.settle();
  const { cause } = await store.reads
    .selectFrom('incident')
    .select('cause')
    .where('message', 'like', '%17%')
    .executeTakeFirstOrThrow();
  expect((await mill.searchInstances({ filter: { incidentCause: cause } })).items).toHaveLength(2);
  expect(
    (await mill.searchInstances({ filter: { incidentCause: cause, elementId: 'a' } })).items,
  ).toHaveLength(2);
  expect((await mill.searchIncidents({ filter: { cause } })).items).toHaveLength(2);
});

test('the result of an instance can be read between its end and its checkpoint', async () => {
  const { mill } = await open(JOURNAL_ONLY, jobsThenEnd('a')(p()));
  mill.work('a', () => ({ x: 1 }));
  const { key } = await mill.run('p');
  expect((await mill.result(key)).variables).toEqual({ x: 1 });
});

test('an instance that a batch has just let go of still takes commands, timers and workers', async () => {
  const model = p()
    .serviceTask('a', job('a'))
    .boundary('late', { timer: { duration: '=limit' } }, (path) => path.end())
    .end();
  const { mill, ownership } = await open({ checkpointIntervalMs: 1500 }, model);
  const [timed, read, worked] = await Promise.all(
    ['PT1S', 'PT1H', 'PT1H'].map((limit) => mill.start('p', { limit })),
  );
  await ownership.runtime.settle();
  const keys = [timed, read, worked].map(({ key }) => key);
  await mill.watchBatch(
    (await mill.createBatch({ keys }, { kind: 'setVariables', variables: { n: 1 } })).batchKey,
  );
  expect(await mill.getVariables(read.key)).toEqual({ limit: 'PT1H', n: 1 });
  expect((await mill.result(timed.key)).variables.n).toBe(1);
  mill.work('a', ({ variables: { n } }) => ({ seen: n }));
  for (const { key } of [read, worked]) expect((await mill.result(key)).variables.seen).toBe(1);
});

test.each(['a rollback', 'a compensation event'])(
  '%s undoes a step of a section under its lock',
  async (how) => {
    const model = p()
      .subProcess('section', account('x'), (sub) =>
        sub
          .start()
          .serviceTask('a', job('a'))
          .compensateWith((undo) => undo.serviceTask('undo', job('undo')))
          .end(),
      )
      .serviceTask('after', job('after'))
      .end({ compensate: true });
    const { mill } = await open({}, model);
    const complete = async ({ key }) => mill.completeJob((await waitOf(mill, key)).key);
    const [first, second] = [await mill.start('p'), await mill.start('p')];
    await complete(first);
    await (how === 'a rollback' ? mill.rollBack(first.key, 'section') : complete(first));
    expect(await waitOf(mill, first.key)).toMatchObject({ kind: 'lock', elementId: 'undo' });
    await complete(second);
    expect(await waitOf(mill, first.key)).toMatchObject({ kind: 'job', elementId: 'undo' });
  },
);

test('a misspelt option is refused', async () => {
  const { mill } = await open({}, p().end());
  await expect(mill.start('p', {}, { idempotencykey: 'a' })).rejects.toThrow("no option 'idempotencykey'");
  expect(() => mill.work('a', () => {}, { timeout: 5 })).toThrow("no option 'timeout'");
  await expect(createEngine({ databaseURL: 'postgres://x' })).rejects.toThrow("no option 'databaseURL'");
});
