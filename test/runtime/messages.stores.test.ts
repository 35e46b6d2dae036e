import { describe, expect, test } from 'vitest';
import { JobResult } from '../../src/index.js';
import {
  chain,
  definitions,
  end,
  exclusive,
  extensions,
  flow,
  parallel,
  processTag,
  start,
  tag,
  task,
  timerDefinition,
} from '../support/bpmn.js';
import { countOf, eventually, FORGETFUL, JOURNAL_ONLY, manualWorker, openTestNode } from '../support/node.js';

const range = (length) => [...Array(length).keys()];
const MINUTE = 60_000;

const ROOTS = [
  ...['paid', 'order'].map((name) =>
    tag('message', { id: name, name }, extensions(tag('zeebe:subscription', { correlationKey: '=id' }))),
  ),
  tag('signal', { id: 'alarm', name: 'alarm' }),
];
const model = (id, ...children) => ({
  name: `${id}.bpmn`,
  content: definitions(ROOTS, processTag(id, children)),
});
const message = (messageRef) => tag('messageEventDefinition', { messageRef });
const signal = tag('signalEventDefinition', { signalRef: 'alarm' });
const waitFor = (id, definition) => tag('intermediateCatchEvent', { id }, definition);
const awaitsPayment = (id) => model(id, chain(start(), waitFor('wait', message('paid')), end()));

const states = async (mill, filter = {}) =>
  (
    await mill.searchInstances({ filter, sort: [{ field: 'processInstanceKey' }], page: { limit: 2000 } })
  ).items.map(({ state }) => state);

describe.each([
  ['in memory', {}, false],
  ['through the store', FORGETFUL, false],
  ['across crashes', JOURNAL_ONLY, true],
])('events %s', (_name, settings, crashes) => {
  /** `node.pause()` gives memory the chance to be lost, in this variant's way. */
  async function open(...models) {
    const time = { now: Date.UTC(2030, 0) };
    const clock = { now: () => time.now };
    const node = await openTestNode({ settings, clock });
    await node.mill.deploy(models);
    node.pause = async () => {
      if (!crashes) return new Promise((resolve) => setTimeout(resolve, 30));
      await node.ownership.runtime.committed();
      await node.crash();
      Object.assign(node, await openTestNode({ where: node.where, settings, clock }));
    };
    node.pass = (ms) => ((time.now += ms), node.ownership.runtime.catchUp());
    return node;
  }

  test('a message goes to one instance of each process, the one that has waited longest', async () => {
    const node = await open(awaitsPayment('p'), awaitsPayment('q'));
    const started = [];
    for (const [process, id] of [
      ['p', 7],
      ['p', 7],
      ['q', '7'],
      ['q', 8],
    ])
      started.push(await node.mill.start(process, { id }));
    await node.pause();
    const { mill } = node;
    const { processInstanceKey } = await mill.correlateMessage('paid', {
      correlationKey: '7',
      variables: { sum: 5 },
    });
    expect(processInstanceKey).toBe(started[0].key);
    const after = await Promise.all(started.map(async ({ key }) => (await mill.getInstance(key)).state));
    expect(after).toEqual(['COMPLETED', 'ACTIVE', 'COMPLETED', 'ACTIVE']);
    expect(await mill.getVariables(started[0].key)).toEqual({ id: 7, sum: 5 });
    await expect(mill.correlateMessage('paid', { correlationKey: '9' })).rejects.toMatchObject({
      code: 'NOT_FOUND',
    });
  });

  test('a buffered message waits for its time to live, is taken once per process, and its id keeps out a copy', async () => {
    const node = await open(awaitsPayment('p'), awaitsPayment('q'), awaitsPayment('late'));
    const publish = () =>
      node.mill.publishMessage('paid', { correlationKey: 'a', timeToLiveMs: MINUTE, messageId: 'one' });
    await node.mill.publishMessage('paid', { correlationKey: 'a' });
    await publish();
    await node.pause();
    await expect(publish()).rejects.toMatchObject({ code: 'ALREADY_EXISTS' });
    for (const process of ['p', 'p', 'q']) {
      await node.mill.start(process, { id: 'a' });
      await node.pause();
    }
    await node.pass(MINUTE);
    await node.mill.start('late', { id: 'a' });
    expect((await states(node.mill)).toSorted()).toEqual(['ACTIVE', 'ACTIVE', 'COMPLETED', 'COMPLETED']);
    await publish();
    expect(await states(node.mill, { state: 'ACTIVE' })).toEqual([]);
  });

  test('a loop takes messages in the order in which they came, buffered or not', async () => {
    const remember = tag(
      'scriptTask',
      { id: 'note' },
      extensions(tag('zeebe:script', { expression: '=append(seen, n)', resultVariable: 'seen' })),
    );
    const loop = [
      chain(start(), waitFor('wait', message('paid')), remember, exclusive('more', 'more-end'), end()),
      flow('more', 'wait', '=n < 5'),
    ];
    const node = await open(model('p', loop));
    const publish = (n, timeToLiveMs) =>
      node.mill.publishMessage('paid', { correlationKey: 'a', variables: { n }, timeToLiveMs });
    for (const n of [0, 1, 2]) await publish(n, MINUTE);
    await node.pause();
    const { key } = await node.mill.start('p', { id: 'a', seen: [] });
    await node.pause();
    for (const n of [3, 4, 5]) await publish(n, 0);
    expect((await node.mill.getVariables(key)).seen).toEqual(range(6));
  });

  test('a message that started an instance is not consumed by it again, and one key has one instance at a time', async () => {
    const node = await open(
      model(
        'p',
        chain(start('start', message('order')), task('a'), waitFor('wait', message('order')), end()),
      ),
    );
    const publish = (n) =>
      node.mill.publishMessage('order', {
        correlationKey: 'a',
        variables: { id: 'a', n },
        timeToLiveMs: MINUTE,
      });
    for (const n of [1, 2, 3]) await publish(n);
    await node.pause();
    expect(await states(node.mill)).toEqual(['ACTIVE']);

    const { next } = manualWorker(node.mill, 'a');
    const first = await next();
    first.complete();
    expect([first.variables.n, (await node.mill.result(first.processInstanceKey)).variables.n]).toEqual([
      1, 2,
    ]);
    const second = await next();
    second.complete();
    expect(second.variables.n).toBe(3);
    await eventually(async () =>
      expect(
        (
          await node.mill.searchMessageSubscriptions({
            filter: { processInstanceKey: second.processInstanceKey },
          })
        ).items,
      ).toHaveLength(1),
    );
    expect(await states(node.mill, { state: 'ACTIVE' })).toHaveLength(1);
  });

  test('messages without a key each start an instance, of the latest version only', async () => {
    const version = (type) => model('p', chain(start('start', message('order')), task(type), end()));
    const node = await open(version('a'));
    await node.mill.deploy([version('b')]);
    await node.pause();
    await Promise.all([1, 2].map(() => node.mill.publishMessage('order')));
    expect((await node.mill.searchInstances()).items.map((item) => item.processDefinitionVersion)).toEqual([
      2, 2,
    ]);
    await expect(node.mill.start('p')).rejects.toThrow('only its events can start it');
  });

  test('a message whose instance is cancelled at that moment goes to the next', async () => {
    const node = await open(awaitsPayment('p'));
    const [first, second] = [
      await node.mill.start('p', { id: 'a' }),
      await node.mill.start('p', { id: 'a' }),
    ];
    await node.pause();
    await Promise.allSettled([
      node.mill.publishMessage('paid', { correlationKey: 'a' }),
      node.mill.cancel(first.key),
    ]);
    const outcomes = await Promise.all(
      [first, second].map(async ({ key }) => (await node.mill.getInstance(key)).state),
    );
    expect(outcomes.filter((state) => state === 'COMPLETED')).toHaveLength(1);
  });

  test('a signal reaches every instance that waits, and starts those that begin with it', async () => {
    const node = await open(
      model(
        'waits',
        chain(start(), parallel('split'), waitFor('one', signal), end()),
        chain('split', waitFor('two', signal), 'end'),
      ),
      model('begins', chain(start('start', signal), end())),
      model('throws', chain(start(), end('end', signal))),
    );
    await Promise.all(range(600).map(() => node.mill.start('waits')));
    await node.pause();
    await node.mill.run('throws');
    await node.ownership.runtime.catchUp();
    expect(await states(node.mill)).toEqual(Array(602).fill('COMPLETED'));
    const { key } = await node.mill.start('waits');
    await node.mill.broadcastSignal('alarm', { level: 3 });
    expect(await node.mill.getVariables(key)).toEqual({ level: 3 });
  });

  test('timer start events fire once a turn, for as many turns as they have, and only for the latest version', async () => {
    const timed = (id, text, form = 'timeCycle') =>
      model(id, chain(start('start', timerDefinition(text, form)), end()));
    const node = await open(
      timed('endless', 'R/PT1M'),
      timed('twice', 'R2/PT1M'),
      timed('cron', '0 */2 * * * *'),
      timed('once', '2030-01-01T00:02:00Z', 'timeDate'),
    );
    const counts = () =>
      Promise.all(
        ['endless', 'twice', 'cron', 'once'].map(
          async (id) => (await states(node.mill, { processDefinitionId: id })).length,
        ),
      );
    for (let minute = 0; minute < 4; minute++) {
      await node.pause();
      await node.pass(MINUTE);
    }
    expect(await counts()).toEqual([4, 2, 2, 1]);
    await node.mill.deploy([model('endless', chain(start(), end()))]);
    await node.pass(60 * MINUTE);
    expect(await counts()).toEqual([4, 2, 3, 1]);
  });

  test('a change to a user task is answered when its listener has decided', async () => {
    const listeners = tag(
      'zeebe:taskListeners',
      {},
      tag('zeebe:taskListener', { eventType: 'completing', type: 'check' }),
    );
    const node = await open(
      model('p', chain(start(), tag('userTask', { id: 'review' }, extensions(listeners)), end())),
    );
    const { key } = await node.mill.start('p');
    await node.pause();
    const { mill } = node;
    mill.work('check', (job) => new JobResult({ denied: !job.variables.signed, deniedReason: 'unsigned' }));
    const [{ userTaskKey }] = (await mill.searchUserTasks()).items;
    await expect(mill.completeUserTask(userTaskKey, { note: 1 })).rejects.toThrow('denied it: unsigned');
    await mill.completeUserTask(userTaskKey, { signed: true });
    expect((await mill.result(key)).variables).toEqual({ signed: true });
  });
});

test.each(['fails', 'is stored, but its answer is lost'])(
  'when a commit %s, no message is lost or doubled',
  async (fault) => {
    const { mill, store } = await openTestNode({ settings: { checkpointIntervalMs: 5 } });
    const counted = tag(
      'boundaryEvent',
      { id: 'heard', attachedToRef: 'a', cancelActivity: false },
      message('paid'),
    );
    await mill.deploy([model('p', chain(start(), task('a'), end()), chain(counted, end('heard-end')))]);
    const append = store.append.bind(store);
    let calls = 0;
    store.append = async (entries) => {
      if (![2, 4, 7, 11, 16].includes(++calls)) return append(entries);
      if (fault !== 'fails') await append(entries);
      throw new Error('injected');
    };
    const keys = await Promise.all(
      range(40).map(async (id) => {
        const { key } = await mill.start('p', { id });
        for (let count = 0; count < 8; count++)
          await mill.publishMessage('paid', { correlationKey: String(id), timeToLiveMs: MINUTE });
        return key;
      }),
    );
    expect(calls).toBeGreaterThan(11);
    await eventually(async () => {
      const histories = await Promise.all(keys.map((key) => mill.getHistory(key)));
      expect(histories.map((history) => countOf(history, 'ElementCompleted', 'heard'))).toEqual(
        Array(40).fill(8),
      );
    });
  },
);

test('the jobs of a large loop each get the whole collection, as their own copy', async () => {
  const { mill } = await openTestNode();
  const loop = tag('zeebe:loopCharacteristics', {
    inputCollection: '=order.items',
    inputElement: 'item',
    outputCollection: 'sizes',
    outputElement: '=size',
  });
  const each = tag(
    'serviceTask',
    { id: 'a' },
    extensions(tag('zeebe:taskDefinition', { type: 'a' })),
    tag('multiInstanceLoopCharacteristics', {}, extensions(loop)),
  );
  await mill.deploy([model('p', chain(start(), each, end()))]);
  mill.work('a', ({ variables }) => ({ size: variables.order.items.push('mine') + variables.item }));
  const { variables } = await mill.run('p', { order: { items: range(300) } });
  expect(variables).toEqual({ order: { items: range(300) }, sizes: range(300).map((item) => 301 + item) });
});
