import { describe, expect, test, vi } from 'vitest';
import { defineProcess } from '../../src/builder/index.js';
import { DEFAULT_TENANT, TidemillError } from '../../src/protocol/index.js';
import { HOST, startMosquitto } from '../support/brokers.js';
import { eventually } from '../support/node.js';
import { BROKERS, collect, numbered, numbersOf, openSourceNode, ORDER } from './support.js';

const to = { process: 'order' };
const LISTENING = { state: 'LISTENING' };
/** The mock Kafka takes a session's length to let a member into a group that has had one. */
const patiently = (check) => vi.waitFor(check, { timeout: 45_000, interval: 50 });

async function listening(from, more = {}) {
  const node = await openSourceNode();
  await node.mill.deploy([ORDER]);
  await node.mill.createSource({ name: 'in', from, to, ...more });
  await node.until('in', LISTENING);
  return node;
}

async function limitActive({ ownership: { admission } }, activeInstances) {
  admission.setQuotas(new Map([[DEFAULT_TENANT, { activeInstances }]]));
  // The quota holds once the runtime has counted.
  await eventually(() => expect(admission.allowances.get(DEFAULT_TENANT).activeCount).toBe(0));
}

describe.each([
  ['MQTT 5', BROKERS.mqtt],
  ['MQTT 3.1.1', () => BROKERS.mqtt({ version: 3 })],
  ['NATS', BROKERS.nats],
  ['Kafka', BROKERS.kafka],
])('%s', (_name, startBroker) => {
  test('starts a process for each new message, sets an unusable one aside, and waits out a quota', async () => {
    const { from, publish } = await startBroker();
    await publish(['{"n":-1}']);
    const { mill, until, services, instanceCount } = await listening(from, { condition: 'body.n != 0' });
    await limitActive(services, 5);
    await publish(['not JSON', '{"n":0}', ...numbered(1, 150)]);
    await until('in', { state: 'HELD', lastError: expect.stringContaining('quota') });
    expect(await instanceCount()).toBe(5);

    services.ownership.admission.setQuotas(new Map());
    const seen = collect(mill);
    await until('in', { ...LISTENING, counts: { accepted: 150, filtered: 1, rejected: 1 } });
    await eventually(() => expect(numbersOf(seen)).toEqual(numbered(1, 150).map((_, index) => index + 1)));
    expect(await mill.getSourceRejections('in')).toMatchObject([
      { body: 'not JSON', reason: expect.stringContaining('JSON'), topic: expect.stringContaining('orders') },
    ]);
  });

  test('starts nothing twice after a crash between the commit and the acknowledgement', async () => {
    const { from, publish } = await startBroker();
    const first = await listening(from);
    const { runtime } = first.services.ownership;
    const start = runtime.start.bind(runtime);
    runtime.start = (request, reply) =>
      start(request, () => reply(new TidemillError('UNAVAILABLE', 'lost'), undefined));
    // The same bytes three times are three messages.
    await publish(['{}', '{}', '{}']);
    await eventually(async () => expect(await first.instanceCount()).toBeGreaterThan(0));
    await first.until('in', { state: 'HELD' });
    await first.crash();
    await publish(['{}']);

    const second = await openSourceNode({ where: first.where });
    await patiently(async () => {
      const { accepted, duplicate } = (await second.mill.getSource('in')).counts;
      expect(duplicate).toBeGreaterThan(0);
      expect(accepted + duplicate).toBe(4);
    });
    expect(await second.instanceCount()).toBe(4);
  });
});

test.each(['mqtt', 'nats'])(
  '%s: listens again after the broker restarts, and acknowledges what it took',
  async (kind) => {
    const { from, publish, broker } = await BROKERS[kind]();
    const { mill, until } = await listening(from);
    await publish(numbered(1, 2));
    await until('in', { counts: { accepted: 2 } });
    await mill.disableSource('in');
    await publish(numbered(3, 4));
    await mill.enableSource('in');
    await until('in', { ...LISTENING, counts: { accepted: 4, duplicate: 0 } });

    await broker.stop();
    await until('in', { state: 'RETRYING', lastError: expect.any(String) });
    await broker.start();
    await publish(numbered(5, 6));
    await until('in', { ...LISTENING, counts: { accepted: 6 } });
    const seen = collect(mill);
    await eventually(() => expect(numbersOf(seen)).toEqual([1, 2, 3, 4, 5, 6]));
  },
);

test.each([
  ['mqtt', { topics: ['orders/paid'] }, 'orders/new', 'orders/paid'],
  ['nats', { subject: 'orders.paid' }, 'orders.new', 'orders.paid'],
])('%s: an update drops the earlier subscription', async (kind, change, old, wanted) => {
  const { from, publish } = await BROKERS[kind]();
  const { mill, until } = await listening(from);
  await mill.updateSource({ name: 'in', from: { ...from, ...change }, to, variables: '{topic: topic}' });
  await until('in', LISTENING);
  await publish(['{}'], old);
  await publish(['{}'], wanted);
  const seen = collect(mill);
  await eventually(() => expect(seen).toContainEqual({ topic: wanted }));
  await until('in', { counts: { accepted: 1 } });
});

test('a quota drops no message that starts a process, and reorders none of one correlation key', async () => {
  const { from, publish } = await BROKERS.nats();
  const { mill, services, until } = await openSourceNode();
  await mill.deploy([
    defineProcess('step').start({ message: 'step' }).serviceTask('work', { type: 'work' }).end().build(),
  ]);
  await limitActive(services, 2);
  await mill.createSource({ name: 'in', from, to: { message: 'step', correlationKey: 'modulo(body.n, 4)' } });
  await until('in', LISTENING);
  await publish(numbered(1, 24));
  await until('in', { state: 'HELD' });
  const seen = collect(mill);
  await until('in', { counts: { accepted: 24, rejected: 0 } });
  await eventually(() => expect(seen).toHaveLength(24));
  expect(seen.map(({ n }) => n).filter((n) => n % 4 === 1)).toEqual([1, 5, 9, 13, 17, 21]);
});

test("reads a Kafka topic from its beginning if asked to, and commits the group's offsets", async () => {
  const { from, publish, kafka } = await BROKERS.kafka();
  await publish(numbered(1, 3));
  const { mill } = await listening(
    { ...from, group: 'mine', fromBeginning: true },
    { variables: '{key: key, n: offset}' },
  );
  const seen = collect(mill);
  await eventually(() => expect(seen).toContainEqual({ key: 'k', n: 2 }));
  const admin = kafka.admin();
  await admin.connect();
  await eventually(async () => {
    const [{ partitions }] = await admin.fetchOffsets({ groupId: 'mine', topics: ['orders'] });
    expect(partitions.map(({ offset }) => offset)).toContain('3');
  }).finally(() => admin.disconnect());
});

test('takes what a stream holds already if asked to, and names a stream that is missing', async () => {
  const { from, publish } = await BROKERS.nats();
  await publish(numbered(1, 3));
  const { mill, until } = await listening({ ...from, fromBeginning: true });
  await until('in', { counts: { accepted: 3 } });
  await mill.createSource({ name: 'lost', from: { ...from, stream: 'NONE' }, to });
  await until('lost', { state: 'RETRYING', lastError: expect.stringContaining('stream not found') });
});

test.each([3, 5])('MQTT %i: a retained message starts nothing', async (version) => {
  const { from, publish } = await BROKERS.mqtt({ version });
  await publish(['{"n":1}'], 'orders/new', { retain: true });
  const { mill, until } = await listening(from);
  await publish(['{"n":2}'], 'orders/new', { retain: true });
  const seen = collect(mill);
  await eventually(() => expect(numbersOf(seen)).toEqual([2]));
  await until('in', { counts: { accepted: 1 } });
});

test('signs in with a secret, and says why it cannot', async () => {
  const { port } = await startMosquitto({ password: 'right-password' });
  const { mill, until } = await openSourceNode();
  const from = {
    kind: 'mqtt',
    url: `mqtt://${HOST}:${port}`,
    topics: ['open/#'],
    username: 'mill',
    password: '{{secrets.MQTT}}',
  };
  await mill.createSource({ name: 'in', from, to });
  await until('in', { state: 'RETRYING', lastError: expect.stringContaining('MQTT') });
  await mill.setSecret('MQTT', 'wrong-password');
  await until('in', { state: 'RETRYING', lastError: expect.stringContaining('Not authorized') });
  await mill.setSecret('MQTT', 'right-password');
  await until('in', LISTENING);
});

test('connects neither to a private address that is not allowed, nor with connectors off', async () => {
  const { from, broker } = await BROKERS.mqtt();
  const closed = await openSourceNode({ outboundAllow: [] });
  await closed.mill.createSource({ name: 'in', from, to });
  await closed.until('in', { state: 'RETRYING', lastError: expect.stringContaining('--outbound-allow') });
  await closed.close();
  const off = await openSourceNode({ where: closed.where, connectors: false });
  await off.until('in', { state: 'OFF' });
  await off.close();
  expect(broker.log()).not.toContain('New connection');
});

test('a process that MQTT starts answers through NATS, which continues another', async () => {
  const [mqtt, nats] = [await BROKERS.mqtt(), await BROKERS.nats()];
  const { mill, until } = await openSourceNode();
  const inputs = {
    'broker.url': nats.from.url,
    'message.subject': 'orders.paid',
    'message.body': '={id: id, total: 2 * price}',
  };
  await mill.deploy([
    defineProcess('pay').start().serviceTask('tell', { type: 'tidemill:nats', inputs }).end().build(),
    defineProcess('ship')
      .start()
      .receiveTask('paid', { message: 'paid', correlationKey: '=id' })
      .end()
      .build(),
  ]);
  await mill.createSource({ name: 'new', from: mqtt.from, to: { process: 'pay' } });
  await mill.createSource({
    name: 'paid',
    from: nats.from,
    to: { message: 'paid', correlationKey: 'body.id' },
  });
  await until('new', LISTENING);
  await until('paid', LISTENING);
  const shipped = mill.run('ship', { id: 7 });
  await mqtt.publish(['{"id":7,"price":21}']);
  expect((await shipped).variables).toEqual({ id: 7, total: 42 });
});
