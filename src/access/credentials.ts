// From an Authorization header to its user, at the cost of one keyed hash once the header is known.
import { createHmac, createSecretKey, randomBytes } from 'node:crypto';
import { TidemillError } from '../protocol/index.js';
import type { AccountTable, Store, TokenTable } from '../store/index.js';
import { findAccount } from './accounts.js';
import { DECOY_HASH, verifyPassword } from './passwords.js';
import { findToken, tokenExists } from './tokens.js';
import { WorkQueue } from './work-queue.js';

/** How long a change made elsewhere, such as a new password, can go unnoticed. */
export const RECHECK_MS = 10_000;
/** A credential that the store has not confirmed for this long is verified afresh. */
export const REMEMBER_MS = 15 * 60_000;
const REMEMBERED_MAX = 10_000;
/** One hash at a time leaves the engine its core, whatever is thrown at the server. */
export const PASSWORD_CHECKS = { runningMax: 1, waitingMax: 16 } as const;
const TOKEN_CHECKS = { runningMax: 2, waitingMax: 256 } as const;

/** A verified credential. */
export interface Grant {
  readonly principal: { readonly username: string; readonly tenant: string };
  /** Undefined for a password. */
  readonly tokenId: string | undefined;
  readonly expiryTime: number;
  /** Asks the store whether the password is unchanged or the token still there. It costs no slow hash. */
  holds(): Promise<boolean>;
}

interface Remembered {
  readonly grant: Grant;
  readonly confirmedAt: number;
  checkedAt: number;
}

const refused = (): TidemillError =>
  new TidemillError('UNAUTHORIZED', 'The credentials are wrong or have expired');

// These two stand apart so that their closures cannot keep the secret in memory.
function passwordGrant(store: Store, { username, tenant, password_hash: hash }: AccountTable): Grant {
  const holds = async (): Promise<boolean> => (await findAccount(store, username))?.password_hash === hash;
  return { principal: { username, tenant }, tokenId: undefined, expiryTime: Infinity, holds };
}

function tokenGrant(store: Store, { id, username, tenant, expiry_time: expiryTime }: TokenTable): Grant {
  const holds = (): Promise<boolean> => tokenExists(store, id);
  return { principal: { username, tenant }, tokenId: id, expiryTime: expiryTime ?? Infinity, holds };
}

export class Credentials {
  /** Random for each process, so that the cache holds nothing to guess passwords against. */
  private readonly cacheKey = createSecretKey(randomBytes(32));
  private readonly remembered = new Map<string, Remembered>();
  private readonly pending = new Map<string, Promise<Grant>>();
  private readonly passwordChecks = new WorkQueue(PASSWORD_CHECKS);
  private readonly tokenChecks = new WorkQueue(TOKEN_CHECKS);
  private revocations = 0;

  constructor(
    private readonly store: Store,
    private readonly now: () => number = Date.now,
  ) {}

  /** Answers at once for a header that was checked lately, which spares a request the promise. */
  authenticate(header: string | undefined): Grant | Promise<Grant> {
    if (!header) {
      return Promise.reject(new TidemillError('UNAUTHORIZED', 'This needs Basic or Bearer credentials'));
    }
    const digest = createHmac('sha256', this.cacheKey).update(header).digest('base64');
    const known = this.remembered.get(digest);
    const now = this.now();
    if (known && Math.abs(now - known.checkedAt) < RECHECK_MS && now < known.grant.expiryTime)
      return known.grant;
    let pending = this.pending.get(digest);
    if (!pending) {
      pending = this.check(digest, header).finally(() => this.pending.delete(digest));
      this.pending.set(digest, pending);
    }
    return pending;
  }

  /** Call when a token has been deleted, or may have been. */
  forgetToken(id: string): void {
    this.revocations++;
    for (const [digest, { grant }] of this.remembered)
      if (grant.tokenId === id) this.remembered.delete(digest);
  }

  private async check(digest: string, header: string): Promise<Grant> {
    const { revocations } = this;
    const now = this.now();
    const known = this.remembered.get(digest);
    let grant =
      known && now - known.confirmedAt < REMEMBER_MS && now < known.grant.expiryTime
        ? known.grant
        : undefined;
    try {
      if (grant && !(await grant.holds())) grant = undefined;
    } catch (error) {
      // Metrics matter most while the store is down, so a recent confirmation outlasts an outage.
      if (!known || revocations !== this.revocations) throw error;
      known.checkedAt = this.now();
      return known.grant;
    }
    this.remembered.delete(digest);
    grant ??= await this.verify(header);
    // The answer may have been read just before the token was deleted.
    if (grant.tokenId !== undefined && revocations !== this.revocations) return this.check(digest, header);
    if (this.remembered.size >= REMEMBERED_MAX)
      this.remembered.delete(this.remembered.keys().next().value as string);
    this.remembered.set(digest, { grant, confirmedAt: now, checkedAt: now });
    return grant;
  }

  private verify(header: string): Promise<Grant> {
    const [, scheme = '', value = ''] = /^(\w+) +(\S+)$/.exec(header) ?? [];
    switch (scheme.toLowerCase()) {
      case 'basic':
        return this.verifyBasic(Buffer.from(value, 'base64').toString());
      case 'bearer':
        return this.tokenChecks.run(() => this.verifyToken(value));
      default:
        throw new TidemillError(
          'UNAUTHORIZED',
          'The Authorization header must hold Basic or Bearer credentials',
        );
    }
  }

  private verifyBasic(pair: string): Promise<Grant> {
    const colon = pair.indexOf(':');
    if (colon < 0) throw refused();
    const username = pair.slice(0, colon);
    return this.passwordChecks.run(async () => {
      const account = await findAccount(this.store, username);
      // The time taken must not tell whether the user exists.
      const isRight = await verifyPassword(pair.slice(colon + 1), account?.password_hash ?? DECOY_HASH);
      if (!account || !isRight) throw refused();
      return passwordGrant(this.store, account);
    });
  }

  private async verifyToken(secret: string): Promise<Grant> {
    const token = await findToken(this.store, secret);
    if (!token || (token.expiry_time ?? Infinity) <= this.now()) throw refused();
    return tokenGrant(this.store, token);
  }
}
