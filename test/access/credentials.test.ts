import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { PASSWORD_CHECKS, REMEMBER_MS } from '../../src/access/credentials.js';
import { ACCESS_LIMITS, ADMIN, type Access, RECHECK_MS, savePassword } from '../../src/access/index.js';
import { DECOY_HASH, verifyPassword } from '../../src/access/passwords.js';
import { SILENT_LOGGER } from '../../src/protocol/index.js';
import { openNodeOn } from '../../src/server/index.js';
import { openStore, type Store } from '../../src/store/index.js';
import { freshStore } from '../support/stores.js';

vi.mock('../../src/access/passwords.js', { spy: true });

const basic = (pair: string) => `Basic ${Buffer.from(pair).toString('base64')}`;
const RIGHT = basic('admin:right');
let node;
let store: Store;
let access: Access;
let now = Date.now();

beforeAll(async () => {
  vi.spyOn(Date, 'now').mockImplementation(() => now);
  store = await openStore(await freshStore());
  node = await openNodeOn(store, { logger: SILENT_LOGGER, settings: { leaseMs: 10 ** 9 } });
  await node.services.ownership.ready;
  ({ access } = node.services);
  await access.ensureAdmin('right');
});
afterEach(() => void vi.mocked(verifyPassword).mockReset());
afterAll(() => node.close());

const outcomeOf = (header: string) =>
  Promise.resolve(access.credentials.authenticate(header)).then(
    ({ principal }) => principal.username,
    (error) => error.code ?? error.message,
  );
const failures = async () => {
  // Transactions take turns, so this one ends after the entry's.
  await store.transaction(async () => {});
  const entries = store.reads.selectFrom('audit').selectAll().where('action', '=', 'sign-in.fail');
  return entries.orderBy('key').execute();
};

test('a password is hashed once while it stays in use', async () => {
  expect(await Promise.all([RIGHT, RIGHT, RIGHT].map(outcomeOf))).toEqual(['admin', 'admin', 'admin']);
  expect(access.credentials.authenticate(RIGHT)).toMatchObject({ principal: ADMIN });
  now += RECHECK_MS;
  await outcomeOf(RIGHT);
  expect(verifyPassword).toHaveBeenCalledTimes(1);
  now += REMEMBER_MS;
  await outcomeOf(RIGHT);
  expect(verifyPassword).toHaveBeenCalledTimes(2);
});

test('an unknown user costs a hash as dear as a real one, and their name is not kept', async () => {
  expect(await outcomeOf(basic('nobody:right'))).toBe('UNAUTHORIZED');
  expect(verifyPassword).toHaveBeenCalledExactlyOnceWith('right', DECOY_HASH);
  const { password_hash: hash } = await store.reads.selectFrom('account').selectAll().executeTakeFirst();
  expect(DECOY_HASH.split('$').slice(0, 4)).toEqual(hash.split('$').slice(0, 4));
  expect(await failures()).toHaveLength(1);
  expect(JSON.stringify(await failures())).not.toContain('nobody');
});

test('guesses past the queue are refused, and hold up neither known passwords nor tokens', async () => {
  const { secret } = await access.tokens.create(ADMIN, { name: 'busy' });
  let finish;
  vi.mocked(verifyPassword).mockReturnValue(new Promise((resolve) => (finish = resolve)));
  const room = PASSWORD_CHECKS.runningMax + PASSWORD_CHECKS.waitingMax;
  const guesses = Array.from({ length: room }, (_, n) => outcomeOf(basic(`admin:${n}`)));
  expect(await outcomeOf(basic('admin:more'))).toBe('RESOURCE_EXHAUSTED');
  now += RECHECK_MS;
  expect([await outcomeOf(RIGHT), await outcomeOf(`Bearer ${secret}`)]).toEqual(['admin', 'admin']);
  finish(false);
  expect(new Set(await Promise.all(guesses))).toEqual(new Set(['UNAUTHORIZED']));
});

test('a flood of failures leaves a bounded number of audit entries, and a count of the rest', async () => {
  const { failedSignInsPerHourMax: max } = ACCESS_LIMITS;
  vi.mocked(verifyPassword).mockResolvedValue(false);
  // With those of the two tests above, in the same hour.
  const earlier = 1 + PASSWORD_CHECKS.runningMax + PASSWORD_CHECKS.waitingMax;
  for (let count = earlier; count < max + 50; count++) await outcomeOf(basic(`admin:${count}`));
  now += 3_600_000;
  await outcomeOf(basic('admin:later'));
  await vi.waitFor(async () => expect((await failures()).at(-1).details).toContain('"unrecordedBefore":50'));
  expect(await failures()).toHaveLength(max + 1);
});

test('a token ends at its expiry, also in the cache', async () => {
  const expiryTime = new Date(now + 60_000).toISOString();
  const { secret } = await access.tokens.create(ADMIN, { name: 'brief', expiryTime });
  now += 59_999;
  expect(await outcomeOf(`bearer ${secret}`)).toBe('admin');
  now += 1;
  expect(await outcomeOf(`bearer ${secret}`)).toBe('UNAUTHORIZED');
  expect(JSON.stringify(await store.reads.selectFrom('token').selectAll().execute())).not.toContain(secret);
});

test('a token deleted on another node ends at the next check', async () => {
  const { id, secret } = await access.tokens.create(ADMIN, { name: 'elsewhere' });
  const pass = await access.credentials.authenticate(`Bearer ${secret}`);
  await store.transaction((db) => db.deleteFrom('token').where('id', '=', id).execute());
  now += RECHECK_MS;
  expect([await pass.holds(false), await outcomeOf(`Bearer ${secret}`)]).toEqual([false, 'UNAUTHORIZED']);
});

test('a token that is revoked while it is being checked does not get into the cache', async () => {
  const { id, secret } = await access.tokens.create(ADMIN, { name: 'racing' });
  await Promise.all([outcomeOf(`Bearer ${secret}`), access.tokens.delete(ADMIN, id)]);
  expect(await outcomeOf(`Bearer ${secret}`)).toBe('UNAUTHORIZED');
});

test('a repeated request replaces the token whose secret was lost', async () => {
  const request = { client: 'admin/c#', sequence: 1, answeredBelow: 0 };
  await access.tokens.create(ADMIN, { name: 'again' }, request);
  const { id } = await access.tokens.create(ADMIN, { name: 'again' }, request);
  expect((await access.tokens.list(ADMIN, {})).filter(({ name }) => name === 'again')).toMatchObject([
    { id },
  ]);
});

test('a session ends when it has been idle, and at its full age however much it is used', async () => {
  const { sessionIdleMs, sessionLifeMs } = ACCESS_LIMITS;
  const open = () => access.sessions.open(ADMIN, 'password', { browser: '', address: '' }, async () => {});
  const works = async (secret) =>
    Promise.resolve(access.credentials.authenticateSession(secret)).then(Boolean, () => false);
  const [idle, busy] = [await open(), await open()];
  const end = now + sessionLifeMs;
  expect(await works(idle)).toBe(true);
  now += sessionIdleMs - 1;
  expect(await works(busy)).toBe(true);
  now += 1;
  expect(await works(idle)).toBe(false);
  for (; now < end; now += sessionIdleMs / 2) expect(await works(busy)).toBe(true);
  expect(await works(busy)).toBe(false);

  const oldest = await open();
  expect(await works(oldest)).toBe(true);
  now += 1;
  for (let count = 0; count < ACCESS_LIMITS.sessionsPerUserMax; count++) await open();
  expect(await works(oldest)).toBe(false);
  expect(await access.sessions.list(ADMIN, {})).toHaveLength(ACCESS_LIMITS.sessionsPerUserMax);
});

test('a credential in use outlasts a short outage of the store, but not a long one', async () => {
  await outcomeOf(RIGHT);
  const reads = vi.spyOn(store.reads, 'selectFrom').mockImplementation(() => {
    throw new Error('down');
  });
  now += RECHECK_MS;
  const during = await outcomeOf(RIGHT);
  now += REMEMBER_MS;
  const later = await outcomeOf(RIGHT);
  reads.mockRestore();
  expect([during, later]).toEqual(['admin', 'down']);
});

test('a user has a limited number of tokens', async () => {
  const owner = { ...ADMIN, username: 'hoarder' };
  await node.services.directory.ensureMember(ADMIN, ADMIN.tenant, owner);
  const create = () => access.tokens.create(owner, { name: 'n' });
  for (let count = 0; count < ACCESS_LIMITS.tokensPerUserMax; count++) await create();
  await expect(create()).rejects.toMatchObject({ code: 'INVALID_STATE' });
});

test('a password that is changed in the store ends the old one at the next check', async () => {
  await outcomeOf(RIGHT);
  await savePassword(store, 'admin', 'changed');
  now += RECHECK_MS;
  expect([await outcomeOf(RIGHT), await outcomeOf(basic('admin:changed'))]).toEqual([
    'UNAUTHORIZED',
    'admin',
  ]);
});
