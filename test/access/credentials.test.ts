import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { PASSWORD_CHECKS, REMEMBER_MS } from '../../src/access/credentials.js';
import {
  ADMIN,
  createToken,
  Credentials,
  deleteToken,
  ensureAdmin,
  RECHECK_MS,
  savePassword,
} from '../../src/access/index.js';
import { DECOY_HASH, verifyPassword } from '../../src/access/passwords.js';
import { TOKENS_PER_USER_MAX } from '../../src/access/tokens.js';
import { openStore, type Store } from '../../src/store/index.js';
import { freshStore } from '../support/stores.js';

vi.mock('../../src/access/passwords.js', { spy: true });

const basic = (pair: string) => `Basic ${Buffer.from(pair).toString('base64')}`;
const RIGHT = basic('admin:right');
let store: Store;
let credentials: Credentials;
let now: number;

beforeAll(async () => {
  store = await openStore(await freshStore());
  await ensureAdmin(store, 'right');
});
beforeEach(() => {
  now = Date.now();
  credentials = new Credentials(store, () => now);
  vi.mocked(verifyPassword).mockReset();
});
afterAll(() => store.close());

const outcomeOf = (header: string) =>
  Promise.resolve(credentials.authenticate(header)).then(
    ({ principal }) => principal.username,
    (error) => error.code ?? error.message,
  );

test('a password is hashed once while it stays in use', async () => {
  expect(await Promise.all([RIGHT, RIGHT, RIGHT].map(outcomeOf))).toEqual(['admin', 'admin', 'admin']);
  expect(credentials.authenticate(RIGHT)).toMatchObject({ principal: ADMIN });
  now += RECHECK_MS;
  await outcomeOf(RIGHT);
  expect(verifyPassword).toHaveBeenCalledTimes(1);
  now += REMEMBER_MS;
  await outcomeOf(RIGHT);
  expect(verifyPassword).toHaveBeenCalledTimes(2);
});

test('an unknown user costs a hash as dear as a real one', async () => {
  expect(await outcomeOf(basic('nobody:right'))).toBe('UNAUTHORIZED');
  expect(verifyPassword).toHaveBeenCalledExactlyOnceWith('right', DECOY_HASH);
  const { password_hash: hash } = await store.reads.selectFrom('account').selectAll().executeTakeFirst();
  expect(DECOY_HASH.split('$').slice(0, 4)).toEqual(hash.split('$').slice(0, 4));
});

test('guesses past the queue are refused, and hold up neither known passwords nor tokens', async () => {
  const { secret } = await createToken(store, ADMIN, { name: 'busy', expiryTime: undefined });
  await outcomeOf(RIGHT);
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

test('a token ends at its expiry, also in the cache', async () => {
  const { secret } = await createToken(store, ADMIN, { name: 'brief', expiryTime: now + 60_000 });
  now += 59_999;
  expect(await outcomeOf(`bearer ${secret}`)).toBe('admin');
  now += 1;
  expect(await outcomeOf(`bearer ${secret}`)).toBe('UNAUTHORIZED');
  expect(JSON.stringify(await store.reads.selectFrom('token').selectAll().execute())).not.toContain(secret);
});

test('a token deleted on another node ends at the next check', async () => {
  const { id, secret } = await createToken(store, ADMIN, { name: 'elsewhere', expiryTime: undefined });
  const grant = await credentials.authenticate(`Bearer ${secret}`);
  await expect(deleteToken(store, { ...ADMIN, username: 'other' }, id)).rejects.toMatchObject({
    code: 'NOT_FOUND',
  });
  await deleteToken(store, ADMIN, id);
  now += RECHECK_MS;
  expect([await grant.holds(), await outcomeOf(`Bearer ${secret}`)]).toEqual([false, 'UNAUTHORIZED']);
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
  const create = () =>
    createToken(store, { ...ADMIN, username: 'hoarder' }, { name: 'n', expiryTime: undefined });
  for (let count = 0; count < TOKENS_PER_USER_MAX; count++) await create();
  await expect(create()).rejects.toMatchObject({ code: 'INVALID_STATE' });
});

test('a changed password ends the old one at the next check', async () => {
  await outcomeOf(RIGHT);
  await savePassword(store, 'admin', 'changed');
  now += RECHECK_MS;
  expect([await outcomeOf(RIGHT), await outcomeOf(basic('admin:changed'))]).toEqual([
    'UNAUTHORIZED',
    'admin',
  ]);
});
