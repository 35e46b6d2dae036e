import { randomBytes } from 'node:crypto';
import { DEFAULT_TENANT, isName, TidemillError } from '../protocol/index.js';
import type { AccountTable, Store } from '../store/index.js';
import { hashPassword } from './passwords.js';

export const ADMIN = { username: 'admin', tenant: DEFAULT_TENANT } as const;

const PASSWORD_LENGTH_MAX = 1024;

export function checkPassword(password: string): void {
  if (password.length > 0 && password.length <= PASSWORD_LENGTH_MAX && password.isWellFormed()) return;
  throw new TidemillError('INVALID_ARGUMENT', `A password must have 1 to ${PASSWORD_LENGTH_MAX} characters`);
}

export async function findAccount(store: Store, username: string): Promise<AccountTable | undefined> {
  if (!isName(username)) return undefined;
  return store.reads.selectFrom('account').selectAll().where('username', '=', username).executeTakeFirst();
}

/** Creates `admin` unless it exists, and then returns its password. */
export async function ensureAdmin(store: Store, given: string | undefined): Promise<string | undefined> {
  if (await findAccount(store, ADMIN.username)) return undefined;
  // Hexadecimal, so that no shell, URL or double click splits it.
  const password = given ?? randomBytes(16).toString('hex');
  checkPassword(password);
  const row: AccountTable = {
    ...ADMIN,
    password_hash: await hashPassword(password),
    creation_time: Date.now(),
  };
  // Another node may be starting on the same store.
  const { numInsertedOrUpdatedRows } = await store.transaction((db) =>
    db
      .insertInto('account')
      .values(row)
      .onConflict((conflict) => conflict.column('username').doNothing())
      .executeTakeFirstOrThrow(),
  );
  return numInsertedOrUpdatedRows ? password : undefined;
}

/** Also creates `admin`, which a store that has only been embedded does not have yet. */
export async function savePassword(store: Store, username: string, password: string): Promise<void> {
  checkPassword(password);
  if (username === ADMIN.username && (await ensureAdmin(store, password)) !== undefined) return;
  if (!(await findAccount(store, username)))
    throw new TidemillError('NOT_FOUND', `There is no user '${username}'`);
  const hash = await hashPassword(password);
  await store.transaction((db) =>
    db.updateTable('account').set({ password_hash: hash }).where('username', '=', username).execute(),
  );
}
