import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { defineProcess } from '../../src/builder/index.js';
import { Sandbox } from '../cli/command.js';
import { eventually } from '../support/node.js';
import { PASSWORD, startTestServer } from '../support/server.js';
import { startReceiver } from './node.js';

const MODEL = defineProcess('p').start().serviceTask('call', { type: 'lost' }).end().build();

async function serve(options = {}) {
  const api = await startTestServer(options);
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.close().then(() => api.server.close()));
  Object.assign(sandbox.env, { TIDEMILL_URL: api.url, TIDEMILL_PASSWORD: PASSWORD });
  await api.deploy(MODEL);
  return { api, sandbox };
}

test('tidemill feed goes on from its cursor file, and follows through a restart', async () => {
  const { api, sandbox } = await serve();
  const command = ['feed', '--cursor-file', 'cursor', '--type', 'InstanceStarted'];
  const keysOf = ({ stdout }) =>
    stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line).processInstanceKey);
  const first = await api.start('p');
  const once = await sandbox.run(command);
  expect([once.status, keysOf(once)]).toEqual([0, [first]]);

  const follower = sandbox.launch([...command, '--follow']);
  const second = await api.start('p');
  await api.ok('GET', '/api/feed?from=now');
  await follower.printed(new RegExp(second));
  await api.server.close();
  const again = await startTestServer({ ...api.settings, port: Number(new URL(api.url).port) });
  onTestFinished(() => again.server.close());
  const third = await again.start('p');
  const { cursor } = await again.ok('GET', '/api/feed?from=now');
  await eventually(() => expect(readFileSync(join(sandbox.folder, 'cursor'), 'utf8')).toBe(`${cursor}\n`));
  const followed = await follower.signal('SIGTERM');
  expect([followed.status, keysOf(followed)]).toEqual([0, [second, third]]);

  const page = await again.ok('GET', '/api/feed?types=JobCreated&types=JobFailed&processIds=p&limit=2');
  expect(page).toMatchObject({ hasMore: true, events: [{ type: 'JobCreated' }, { type: 'JobCreated' }] });
});

test('tidemill alert sets and tests a rule that REST lists', async () => {
  const { host, url, calls } = await startReceiver();
  const { api, sandbox } = await serve({ outboundAllow: [host] });
  const set = await sandbox.run([
    'alert',
    'set',
    'idle',
    '--on',
    'no-worker',
    '--window',
    '5m',
    '--webhook',
    url,
  ]);
  expect(set).toMatchObject({ status: 0, stdout: expect.stringContaining('shown only now: whsec_') });
  expect(await sandbox.run(['alert', 'test', 'idle'])).toMatchObject({
    status: 0,
    stdout: `Sent to ${url}\n`,
  });
  expect(calls).toMatchObject([{ type: 'alert.test' }]);
  await api.start('p');
  expect((await api.ok('GET', '/api/alerts')).items).toMatchObject([{ name: 'idle', windowMs: 300_000 }]);
  expect((await api.ok('GET', '/api/deliveries?state=SENT&limit=5')).items).toHaveLength(1);
  expect((await api.ok('GET', '/api/unserved-job-types')).items).toMatchObject([{ type: 'lost' }]);
  expect(await api.ok('DELETE', '/api/alerts/idle')).toEqual({ wasDeleted: true });
});
