import { afterAll, beforeAll, expect, test } from 'vitest';
import { startServer } from '../../src/server/index.js';
import { startTestServer, type TestServer } from '../support/server.js';
import { startIssuer } from './issuer.js';
import { cookiesOf } from './support.js';

// Only named in redirects, which these tests do not follow.
const PUBLIC_URL = 'https://mill.example';
let api: TestServer;
let issuer: Awaited<ReturnType<typeof startIssuer>>;

const visit = (path: string, cookie = '') =>
  fetch(api.url + path, { redirect: 'manual', headers: { cookie } });
const verified = (email: string) => ({ email, email_verified: true });

async function signIn(grant, { query = '', tamper = (back, cookie) => [back, cookie] } = {}) {
  const away = await visit(`/api/sign-in/oidc${query}`);
  const [back, cookie] = await tamper(
    issuer.authorize(away.headers.get('location'), grant),
    cookiesOf(away.headers),
  );
  const home = await visit(`/api/sign-in/oidc/callback?${back}`, cookie);
  const session = cookiesOf(home.headers);
  const me = await (await visit('/api/me', session)).json();
  return {
    home,
    session,
    again: () => visit(`/api/sign-in/oidc/callback?${back}`, cookie),
    who: me.username && `${me.tenantId}/${me.username}`,
  };
}

beforeAll(async () => {
  issuer = await startIssuer();
  api = await startTestServer({ oidc: issuer.settings, publicUrl: PUBLIC_URL });
  for (const name of ['ann', 'bob', 'cat', 'dan'])
    await api.ok('PUT', `/api/users/${name}`, { email: `${name}@example.com` });
});
afterAll(async () => {
  await api.server.close();
  issuer.close();
});

test('a verified address finds the member once, and the subject from then on', async () => {
  expect((await (await visit('/api/sign-in')).json()).oidc).toEqual({ path: '/api/sign-in/oidc' });
  const { home, who, again } = await signIn(
    { claims: { sub: 'a', ...verified('Ann@Example.com') } },
    { query: '?returnTo=/inbox' },
  );
  expect([who, home.headers.get('location')]).toEqual(['<default>/ann', `${PUBLIC_URL}/inbox`]);
  expect(home.headers.getSetCookie()).toContainEqual(
    expect.stringMatching(/^__Host-tidemill_session=.*; Secure$/),
  );
  expect((await again()).status).toBe(401);
  expect((await signIn({ claims: { sub: 'a', ...verified('bob@example.com') } })).who).toBe('<default>/ann');
  expect((await signIn({ claims: { sub: 'heir', ...verified('ann@example.com') } })).who).toBeUndefined();
});

test('the address may come from the user info', async () => {
  expect((await signIn({ claims: { sub: 'b' }, userInfo: verified('bob@example.com') })).who).toBe(
    '<default>/bob',
  );
});

test.each([
  ['an unverified address', { claims: { sub: 'c', email: 'cat@example.com' } }],
  ['an unknown address', { claims: { sub: 'c', ...verified('eve@example.com') } }],
  ['another nonce', { claims: { sub: 'a', nonce: 'old' } }],
  ['another audience', { claims: { sub: 'a', aud: 'elsewhere' } }],
  ['another issuer', { claims: { sub: 'a', iss: 'https://elsewhere.example' } }],
  ['an expired token', { claims: { sub: 'a', exp: 1000 } }],
  ['a forged signature', { claims: { sub: 'a' }, isForged: true }],
  [
    'another state',
    { claims: { sub: 'a' } },
    (back, cookie) => [`code=${back.get('code')}&state=other`, cookie],
  ],
  ['a browser that did not begin', { claims: { sub: 'a' } }, (back) => [back, '']],
  [
    "a code from another browser's attempt",
    { claims: { sub: 'a' } },
    async (back) => {
      const { headers } = await visit('/api/sign-in/oidc');
      back.set('state', new URL(headers.get('location')).searchParams.get('state'));
      return [back, cookiesOf(headers)];
    },
  ],
])('%s gives no session', async (_what, grant, tamper = undefined) => {
  const { home, session } = await signIn(grant, { tamper });
  expect([home.status, session]).toEqual([401, '']);
});

test.each(['https://other.example', '//other.example', '/\\other.example', '/\t/other.example'])(
  'it does not return to %j',
  async (to) => {
    expect((await visit(`/api/sign-in/oidc?returnTo=${encodeURIComponent(to)}`)).status).toBe(400);
  },
);

test('an administrator links and unlinks, which ends the sessions, and one who is written off stays out', async () => {
  await api.ok('PUT', '/api/accounts/cat/subject', { subject: 'c' });
  expect((await api.call('PUT', '/api/accounts/dan/subject', { subject: 'c' })).status).toBe(409);
  const { who, session } = await signIn({ claims: { sub: 'c' } });
  expect(who).toBe('<default>/cat');
  await api.ok('DELETE', '/api/accounts/cat/subject');
  expect((await visit('/api/me', session)).status).toBe(401);
  await api.ok('DELETE', '/api/users/bob');
  expect((await signIn({ claims: { sub: 'b' } })).home.status).toBe(401);
});

test("whoever keeps the organisation cannot put their own address on somebody else's account", async () => {
  const clerk = await api.callerWith(['organisation.manage']);
  const readdress = async (name) =>
    (await api.call('PUT', `/api/users/${name}`, { email: 'clerk@example.com' }, clerk)).status;
  expect([await readdress('admin'), await readdress('ann')]).toEqual([403, 200]);
});

test('an address in two tenants needs the tenant to be named', async () => {
  await api.ok('POST', '/api/tenants', {
    id: 'acme',
    admin: { username: 'dan', password: 'x', email: 'dan@example.com' },
  });
  const grant = { claims: { sub: 'd', ...verified('dan@example.com') } };
  expect((await signIn(grant)).who).toBeUndefined();
  expect((await signIn(grant, { query: '?tenant=acme' })).who).toBe('acme/dan');
});

test('an issuer elsewhere must speak TLS', async () => {
  const oidc = { issuer: 'http://issuer.example', clientId: 'x' };
  await expect(startServer({ ...api.settings, oidc })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
});
