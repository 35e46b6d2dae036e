// Passwords in the store. These need no running node.
import { randomBytes } from 'node:crypto';
import { DEFAULT_TENANT, isName, type Principal, TidemillError } from '../protocol/index.js';
import { type AccountTable, recordAudit, type Store } from '../store/index.js';
import { ACCESS_LIMITS } from './limits.js';
import { hashPassword } from './passwords.js';
import type { Db } from './registry.js';

export const ADMIN = { username: 'admin', tenant: DEFAULT_TENANT } as const;

export function checkPassword(password: string): void {
  const { passwordLengthMax } = ACCESS_LIMITS;
  if (password.length > 0 && password.length <= passwordLengthMax && password.isWellFormed()) return;
  throw new TidemillError('INVALID_ARGUMENT', `A password must have 1 to ${passwordLengthMax} characters`);
}

/** `<default>` is awkward in a shell or a path, so `default` means the same. */
export const tenantNamed = (name: string): string => (name === 'default' ? DEFAULT_TENANT : name);

export function splitSignInName(name: string): { tenant: string | undefined; username: string } {
  const slash = name.indexOf('/');
  return {
    tenant: slash < 0 ? undefined : tenantNamed(name.slice(0, slash)),
    username: name.slice(slash + 1),
  };
}

export function readAccount(db: Db, { tenant, username }: Principal): Promise<AccountTable | undefined> {
  const named = db.selectFrom('account').selectAll().where('username', '=', username);
  return named.where('tenant', '=', tenant).executeTakeFirst();
}

/** A bare name is the default tenant's if it has one, so that no other tenant can take `admin` away. */
export async function findAccount(db: Db, name: string): Promise<AccountTable | undefined> {
  const { tenant, username } = splitSignInName(name);
  if (!isName(username)) return undefined;
  const named = await db.selectFrom('account').selectAll().where('username', '=', username).execute();
  const exact = named.find((account) => account.tenant === (tenant ?? DEFAULT_TENANT));
  return exact ?? (tenant === undefined && named.length === 1 ? named[0] : undefined);
}

/** Ends the user's browser sessions, but for the one that asks. */
export async function writePassword(
  db: Db,
  { tenant, username }: Principal,
  hash: string,
  keptSessionId = '',
): Promise<void> {
  await db
    .insertInto('account')
    .values({ tenant, username, password_hash: hash, creation_time: Date.now() })
    .onConflict((conflict) => conflict.columns(['username', 'tenant']).doUpdateSet({ password_hash: hash }))
    .execute();
  const sessions = db.deleteFrom('browser_session').where('tenant', '=', tenant);
  await sessions.where('username', '=', username).where('id', '<>', keptSessionId).execute();
}

/** Gives `admin` a password unless it has one, and then returns it. */
export async function ensureAdminPassword(
  store: Store,
  given: string | undefined,
): Promise<string | undefined> {
  if (await readAccount(store.reads, ADMIN)) return undefined;
  // Hexadecimal, so that no shell, URL or double click splits it.
  const password = given ?? randomBytes(16).toString('hex');
  checkPassword(password);
  const hash = await hashPassword(password);
  return store.transaction(async (db) => {
    // Another node may be starting on the same store.
    if (await readAccount(db, ADMIN)) return undefined;
    await writePassword(db, ADMIN, hash);
    return password;
  });
}

/** Also for `admin` in a store that has only been embedded, where it has no password yet. */
export async function savePassword(store: Store, name: string, password: string): Promise<void> {
  checkPassword(password);
  const owner = name === ADMIN.username ? ADMIN : await findAccount(store.reads, name);
  if (!owner)
    throw new TidemillError('NOT_FOUND', `There is no user '${name}' with a password. Try TENANT/USER`);
  const hash = await hashPassword(password);
  await store.transaction(async (db) => {
    await writePassword(db, owner, hash);
    const by = { tenant: owner.tenant, username: '' };
    await recordAudit(db, by, 'password.set', owner.username, { method: 'store' });
  });
}
