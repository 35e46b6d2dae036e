import { afterAll, beforeAll, expect, test } from 'vitest';
import { SOURCE_LIMITS } from '../../src/inbound/index.js';
import { Receipts } from '../../src/inbound/listeners/receipts.js';
import { verify } from '../../src/inbound/signatures.js';
import { connect } from '../../src/client/index.js';
import { Sandbox } from '../cli/command.js';
import { PASSWORD, startTestServer } from '../support/server.js';
import { ORDER, signed } from './support.js';

const SECRET = "It's a Secret to Everybody";
const GITHUB_SIGNATURE = 'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17';
const from = { kind: 'webhook', secret: '{{secrets.HOOK}}' };
const sandbox = new Sandbox();
let api;

beforeAll(async () => {
  api = await startTestServer();
  const mill = await connect({ url: api.url, username: 'admin', password: PASSWORD });
  await mill.setSecret('HOOK', SECRET);
  await mill.deploy([ORDER]);
  await mill.close();
});
afterAll(async () => {
  await api.server.close();
  await sandbox.close();
});

const create = async (name, more = {}) =>
  (await api.ok('POST', '/api/sources', { name, from, to: { process: 'order' }, ...more })).path;
const post = (path, body, headers) => api.call('POST', path, body, { authorization: null, headers });

test('accepts the example of the Standard Webhooks libraries, within its window only', () => {
  const origin = { kind: 'webhook', secret: ['whsec', 'MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw'].join('_') };
  const headers = {
    'webhook-id': 'msg_p5jXN8AQM9LWM0D4loKWxJek',
    'webhook-timestamp': '1614265330',
    'webhook-signature': 'v1,b2xk v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=',
  };
  const at = (ms) =>
    verify(origin, { headers, body: Buffer.from('{"test": 2432232314}') }, 1614265330_000 + ms);
  const { signatureAgeMsMax } = SOURCE_LIMITS;
  expect(at(signatureAgeMsMax)).toBe(headers['webhook-id']);
  expect([at(signatureAgeMsMax + 1), at(-signatureAgeMsMax - 1)]).toEqual([undefined, undefined]);
});

test('starts once for a signed delivery, and gives one answer to everything unsigned', async () => {
  const path = await create('standard');
  const body = '{ "n" :  1 }';
  const headers = signed(SECRET, 'a', body);
  const first = await post(path, body, headers);
  expect(first).toMatchObject({ status: 200, body: { outcome: 'accepted' } });
  expect((await post(path, body, headers)).body).toEqual({ ...first.body, outcome: 'duplicate' });
  await api.ok('GET', `/v2/process-instances/${first.body.processInstanceKey}`);

  const refusals = await Promise.all([
    post('/api/webhooks/unknown', body, headers),
    post(path, '{"n":1}', headers),
    post(path, body, { ...headers, 'webhook-id': 'b' }),
    post(path, body, signed('another secret', 'b', body)),
    post(path, body, signed(SECRET, 'b', body, Date.now() - 3_600_000)),
    post(path, undefined, {}),
    post(await create('unset', { from: { ...from, secret: '{{secrets.UNSET}}' } }), body, headers),
  ]);
  expect(
    new Set(refusals.map(({ status, body: { title, detail } }) => `${status} ${title} ${detail}`)).size,
  ).toBe(1);
  expect(refusals[0].status).toBe(401);

  const large = await post(path, 'x'.repeat(SOURCE_LIMITS.bodyBytesMax + 1), headers);
  expect(large).toMatchObject({ status: 413, body: { detail: expect.stringContaining('1048576') } });
  expect((await post(path, '{', { ...signed(SECRET, 'c', '{'), cookie: 'a=b' })).status).toBe(400);
  const { items } = await api.ok('GET', '/api/sources/standard/rejections');
  expect(items).toMatchObject([{ body: '{', headers: { 'webhook-id': 'c' } }]);
  expect(JSON.stringify(items)).not.toMatch(/cookie|webhook-signature/);
});

test("accepts GitHub's example, whatever its content type, and asks again while it cannot start", async () => {
  const definition = { from: { ...from, scheme: 'hmac' }, format: 'text', to: { process: 'later' } };
  const path = await create('github', definition);
  const headers = {
    'x-hub-signature-256': GITHUB_SIGNATURE,
    'x-github-delivery': '1',
    'content-type': 'text/plain',
  };
  const early = await post(path, 'Hello, World!', headers);
  expect([early.status, early.headers.get('retry-after')]).toEqual([503, '1']);
  await api.ok('PUT', '/api/sources/github', { ...definition, to: { process: 'order' } });
  const outcomeOf = async (more) => (await post(path, 'Hello, World!', { ...headers, ...more })).body.outcome;
  expect([await outcomeOf(), await outcomeOf(), await outcomeOf({ 'x-github-delivery': '2' })]).toEqual([
    'accepted',
    'duplicate',
    'accepted',
  ]);
  expect((await post(path, 'Hello, World?', headers)).status).toBe(401);
  expect((await api.ok('GET', '/api/openapi.json')).paths['/api/webhooks/{token}'].post.security).toEqual([]);
});

test('the command line creates, lists and deletes', async () => {
  Object.assign(sandbox.env, { TIDEMILL_URL: api.url, TIDEMILL_PASSWORD: PASSWORD });
  const file = sandbox.file(
    'cli.yaml',
    "name: cli\nfrom: { kind: webhook, secret: '{{secrets.HOOK}}' }\nto: { process: order }\n",
  );
  expect(await sandbox.run(['sources', 'create', file, '--disabled'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Post to /api/webhooks/'),
  });
  expect((await sandbox.run(['sources', 'list'])).stdout).toMatch(/cli +webhook +process order +disabled/);
  expect(JSON.parse((await sandbox.run(['sources', 'delete', 'cli', '--json'])).stdout)).toEqual({
    existed: true,
  });
});

test('an MQTT packet gets an earlier id only as a marked duplicate of a message that may be unacknowledged', () => {
  const receipts = new Receipts();
  const first = receipts.issue(1, 'same', false);
  const again = (...packet) => new Receipts(receipts.all()).issue(...packet)[2] === first[2];
  expect([
    again(1, 'same', true),
    again(1, 'same', false),
    again(1, 'other', true),
    again(2, 'same', true),
  ]).toEqual([true, false, false, false]);
  receipts.retire([first]);
  expect(again(1, 'same', true)).toBe(false);
  for (let packetId = 1; packetId <= 1000; packetId++) receipts.issue(packetId, 'same', false);
  expect(receipts.all()).toHaveLength(2 * SOURCE_LIMITS.inHandMax);
});
