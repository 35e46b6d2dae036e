import { once } from 'node:events';
import { request } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { connect } from '../../src/client/index.js';
import { tasks } from '../support/bpmn.js';
import { basic, PASSWORD, recordingLogger, startTestServer, type TestServer } from '../support/server.js';

const ME = '/v2/authentication/me';
const logger = recordingLogger();
let api: TestServer;

beforeAll(async () => {
  api = await startTestServer({ logger });
});
afterAll(() => api.server.close());

const openSocket = (headers: Record<string, string>) =>
  new WebSocket(`${api.url.replace('http', 'ws')}/api/socket`, { headers });

test('a stranger is refused before the body arrives', async () => {
  const headers = { 'content-type': 'application/json', 'content-length': 1000 };
  const sent = request(`${api.url}/v2/process-instances`, { method: 'POST', headers, agent: false });
  sent.flushHeaders();
  const [response] = await once(sent, 'response');
  sent.destroy();
  expect([response.statusCode, response.headers['www-authenticate']]).toEqual([
    401,
    expect.stringContaining('Basic'),
  ]);
});

test.each([basic('admin', 'wrong'), basic('no\0body', PASSWORD), 'Basic ???', 'Bearer wrong', 'Digest a'])(
  '%s is refused',
  async (authorization) => {
    expect((await api.call('GET', ME, undefined, { authorization })).body).toMatchObject({
      status: 401,
      title: 'UNAUTHORIZED',
    });
  },
);

test("another site's page cannot use credentials that the browser remembers", async () => {
  const statusFrom = async (origin: string) =>
    (await api.call('GET', ME, undefined, { headers: { origin } })).status;
  expect([
    await statusFrom('https://other.example'),
    await statusFrom('null'),
    await statusFrom(api.url),
  ]).toEqual([403, 403, 200]);
});

test('a socket is refused before the upgrade', async () => {
  const [error] = await once(openSocket({}), 'error');
  expect(error.message).toContain('401');
});

test('a token works for REST and for the client, until it is deleted', async () => {
  const { secret, ...token } = await api.ok('POST', '/api/tokens', { name: 'worker' });
  const asToken = { authorization: `Bearer ${secret}` };
  expect((await api.ok('GET', '/api/tokens', undefined, asToken)).items).toEqual([token]);
  expect((await api.call('POST', '/api/tokens', { name: 'heir' }, asToken)).status).toBe(403);

  const mill = await connect({ url: api.url, token: secret });
  await mill.deploy([tasks('remote')]);
  expect((await mill.run('remote', { n: 2n ** 70n })).variables).toEqual({ n: 2n ** 70n });
  await mill.close();

  const [ofToken, ofPassword] = [
    openSocket(asToken),
    openSocket({ authorization: basic('admin', PASSWORD) }),
  ];
  await Promise.all([once(ofToken, 'open'), once(ofPassword, 'open')]);
  await Promise.all([once(ofToken, 'close'), api.ok('DELETE', `/api/tokens/${token.id}`)]);
  expect((await api.call('GET', ME, undefined, asToken)).status).toBe(401);
  expect((await api.call('DELETE', `/api/tokens/${token.id}`)).status).toBe(404);
  expect(ofPassword.readyState).toBe(WebSocket.OPEN);
  ofPassword.close();

  const logged = JSON.stringify([logger.lines, await api.ok('POST', '/api/audit/search', {})]);
  expect(logged).toContain(token.id);
  for (const hidden of [secret, PASSWORD, basic('admin', PASSWORD).slice(6)])
    expect(logged).not.toContain(hidden);
});

test('a token cannot expire in the past', async () => {
  const { body } = await api.call('POST', '/api/tokens', { name: 'old', expiryTime: '2001-01-01T00:00:00Z' });
  expect(body).toMatchObject({ status: 400, detail: 'expiryTime must be in the future' });
});
