import { expect, onTestFinished, test, vi } from 'vitest';
import { defineProcess } from '../../src/builder/index.js';
import { HOST } from '../support/brokers.js';
import { serveProcess } from '../support/serve.js';
import { freshStore } from '../support/stores.js';
import { BROKERS, numbered } from './support.js';

const COUNT = 1500;
const KINDS = ['mqtt', 'nats', 'kafka'];
const patiently = (check) => vi.waitFor(check, { timeout: 80_000, interval: 20 });

test(
  'a server that is killed under load starts one instance for each message',
  { timeout: 180_000 },
  async () => {
    vi.stubEnv('TIDEMILL_OUTBOUND_ALLOW', '127.0.0.1');
    onTestFinished(() => void vi.unstubAllEnvs());
    const server = await serveProcess(await freshStore());
    await server.ready();
    const mill = await server.client();
    const brokers = [];
    for (const kind of KINDS) {
      const broker = await BROKERS[kind]();
      brokers.push(broker);
      await mill.deploy([defineProcess(kind).start().serviceTask('work', { type: 'work' }).end().build()]);
      const from = JSON.parse(JSON.stringify(broker.from).replace(HOST, '127.0.0.1'));
      await mill.createSource({ name: kind, from, to: { process: kind } });
    }
    await patiently(async () =>
      expect((await mill.getSources()).map(({ state }) => state)).toEqual(KINDS.map(() => 'LISTENING')),
    );

    const published = Promise.all(brokers.map(({ publish }) => publish(numbered(1, COUNT))));
    await patiently(async () => {
      for (const { counts } of await mill.getSources()) expect(counts.accepted).toBeGreaterThan(0);
    });
    await server.kill();
    await published;
    server.launch();
    await server.ready();
    // Each broker gives this last, or has by then given again all that was in hand.
    await Promise.all(brokers.map(({ publish }) => publish(numbered(COUNT + 1, COUNT + 1))));

    const instances = new Set();
    const messages = new Set();
    mill.work(
      'work',
      ({ processDefinitionId, processInstanceKey, variables }) => {
        instances.add(processInstanceKey);
        messages.add(`${processDefinitionId}/${variables.n}`);
      },
      { concurrency: 500 },
    );
    await patiently(() => expect(messages.size).toBe(KINDS.length * (COUNT + 1)));
    await patiently(async () => {
      const { subscriber } = await mill.getSource('nats');
      const consumer = await brokers[1].manage(({ consumers }) => consumers.info('ORDERS', subscriber));
      expect(consumer).toMatchObject({ num_ack_pending: 0, num_pending: 0 });
    });
    expect((await mill.searchInstances({})).page.totalItems).toBe(messages.size);
    expect(instances.size).toBe(messages.size);
    await mill.close({ timeoutMs: 0 });
    expect(await server.kill('SIGTERM')).toBe(0);
  },
);
