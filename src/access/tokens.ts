// Bearer tokens. A secret is 256 random bits, so a fast hash is enough to keep it from whoever reads the store.
import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { TidemillError } from '../protocol/index.js';
import type { Store, TokenTable } from '../store/index.js';

export const TOKENS_PER_USER_MAX = 100;
/** The prefix lets a scanner recognise a leaked secret. */
const SECRET_PREFIX = 'tidemill_';

interface Owner {
  readonly username: string;
  readonly tenant: string;
}

export interface Token {
  id: string;
  name: string;
  creationTime: string;
  expiryTime: string | null;
}

const hashSecret = (secret: string): string => createHash('sha256').update(secret).digest('hex');

function describe({ id, name, creation_time, expiry_time }: TokenTable): Token {
  return {
    id,
    name,
    creationTime: new Date(creation_time).toISOString(),
    expiryTime: expiry_time === null ? null : new Date(expiry_time).toISOString(),
  };
}

export async function createToken(
  store: Store,
  { username, tenant }: Owner,
  { name, expiryTime }: { name: string; expiryTime: number | undefined },
): Promise<Token & { secret: string }> {
  const now = Date.now();
  if (expiryTime !== undefined && expiryTime <= now) {
    throw new TidemillError('INVALID_ARGUMENT', 'expiryTime must be in the future');
  }
  const secret = SECRET_PREFIX + randomBytes(32).toString('base64url');
  const row: TokenTable = {
    id: randomUUID(),
    tenant,
    username,
    name,
    secret_hash: hashSecret(secret),
    creation_time: now,
    expiry_time: expiryTime ?? null,
  };
  await store.transaction(async (db) => {
    await db.deleteFrom('token').where('username', '=', username).where('expiry_time', '<=', now).execute();
    const held = await db.selectFrom('token').select('id').where('username', '=', username).execute();
    if (held.length >= TOKENS_PER_USER_MAX) {
      throw new TidemillError(
        'INVALID_STATE',
        `A user may have ${TOKENS_PER_USER_MAX} tokens: delete one first`,
      );
    }
    await db.insertInto('token').values(row).execute();
  });
  return { ...describe(row), secret };
}

/** Newest first. */
export async function listTokens(store: Store, { username }: Owner): Promise<Token[]> {
  const rows = await store.reads
    .selectFrom('token')
    .selectAll()
    .where('username', '=', username)
    .orderBy('creation_time', 'desc')
    .orderBy('id')
    .execute();
  return rows.map(describe);
}

export async function deleteToken(store: Store, { username }: Owner, id: string): Promise<void> {
  const { numDeletedRows } = await store.transaction((db) =>
    db.deleteFrom('token').where('id', '=', id).where('username', '=', username).executeTakeFirstOrThrow(),
  );
  if (numDeletedRows === 0n)
    throw new TidemillError('NOT_FOUND', `The caller has no token with the id ${id}`);
}

export function findToken(store: Store, secret: string): Promise<TokenTable | undefined> {
  return store.reads
    .selectFrom('token')
    .selectAll()
    .where('secret_hash', '=', hashSecret(secret))
    .executeTakeFirst();
}

export async function tokenExists(store: Store, id: string): Promise<boolean> {
  return (await store.reads.selectFrom('token').select('id').where('id', '=', id).execute()).length > 0;
}
