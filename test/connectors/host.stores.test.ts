import { expect, onTestFinished, test } from 'vitest';
import { CONNECTOR_LIMITS } from '../../src/connectors/limits.js';
import { json, remote } from '../outbound/remote.js';
import { eventually } from '../support/node.js';
import { HTTP, openOutside, taskModel } from './outside.js';

async function open(where = undefined, options = {}) {
  const node = await openOutside(where, options);
  onTestFinished(node.close);
  return node;
}

/** A service that answers only when it is told to. */
async function holding() {
  const held = [];
  let isOpen = false;
  const service = await remote((_, response) => (isOpen ? json(response, {}) : held.push(response)));
  const release = () => {
    isOpen = true;
    for (const response of held) json(response, {});
  };
  const reached = (count) => eventually(() => expect(service.requests).toHaveLength(count));
  return {
    ...service,
    release,
    reached,
    model: taskModel(HTTP, { inputs: { url: service.url }, retries: 1 }, 'p'),
  };
}

const workersOf = ({ services }) => services.ownership.runtime.gauges().workers;

test("subscribes only for a tenant's own types, and bounds its calls without holding up another", async () => {
  const node = await open();
  const { mill } = node;
  await mill.deploy([taskModel('plain')]);
  await node.services.connectors.refresh();
  expect(workersOf(node)).toBe(0);

  const { model, release, reached, requests } = await holding();
  await mill.deploy([model]);
  const { concurrency } = CONNECTOR_LIMITS;
  const runs = Array.from({ length: concurrency + 5 }, () => mill.run('p'));
  await reached(concurrency);
  expect(workersOf(node)).toBe(1);

  const other = node.client('other');
  await other.deploy([taskModel(HTTP, { inputs: { url: (await remote()).url } }, 'p')]);
  await other.run('p');
  expect(requests).toHaveLength(concurrency);
  release();
  await Promise.all(runs);
});

test('with connectors off a job waits, and a later node runs it though its version is no longer the latest', async () => {
  const { model, release, requests } = await holding();
  release();
  const off = await open(undefined, { connectors: false });
  await off.mill.deploy([model]);
  const { key } = await off.mill.start('p');
  await off.mill.deploy([taskModel('plain', {}, 'p')]);
  await expect(off.mill.testAgent('a', 'b')).rejects.toThrow(/turned off/);
  await off.close();
  expect(requests).toEqual([]);
  await (await open(off.where)).mill.result(key);
  expect(requests).toHaveLength(1);
});

test('a call outlasts a failure of the store, and is not made again', async () => {
  const { mill, store, services } = await open();
  const { model, release, reached, requests } = await holding();
  await mill.deploy([model]);
  const { key } = await mill.start('p');
  await reached(1);
  const { append } = store;
  store.append = () => ((store.append = append), Promise.reject(new Error('the disk is gone')));
  release();
  await mill.result(key);
  expect(services.ownership.counters.recoveries).toBe(1);
  expect(requests).toHaveLength(1);
  await mill.run('p');
});

test('closing waits for a call, and a crash repeats it at once with the same key', async () => {
  const first = await open();
  const drained = await holding();
  await first.mill.deploy([drained.model]);
  const done = await first.mill.start('p');
  await drained.reached(1);
  const closed = first.close();
  await eventually(() => expect(workersOf(first)).toBe(0));
  drained.release();
  await closed;

  const second = await open(first.where);
  await second.mill.result(done.key);
  expect(drained.requests).toHaveLength(1);
  const { model, release, reached, requests } = await holding();
  await second.mill.deploy([model]);
  const { key } = await second.mill.start('p');
  await reached(1);
  second.store.append = second.store.checkpoint = () => Promise.reject(new Error('crashed'));
  release();
  await second.close();
  await (await open(first.where)).mill.result(key);
  expect(requests).toHaveLength(2);
  expect(requests[1].headers['idempotency-key']).toBe(requests[0].headers['idempotency-key']);
});

test('a call that is cut short by closing costs no retry', async () => {
  const first = await open();
  const { model, release, reached } = await holding();
  await first.mill.deploy([model]);
  const { key } = await first.mill.start('p');
  await reached(1);
  const closed = first.close();
  await eventually(() => expect(workersOf(first)).toBe(0));
  // As the end of the time to drain does.
  first.services.connectors.stopper.abort();
  await closed;
  release();
  await (await open(first.where)).mill.result(key, { rejectOnIncident: true });
});
