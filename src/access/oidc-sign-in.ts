// From who somebody is at the OpenID provider to a member's session. Nobody becomes a member this way.
import { isName, messageOf, type Principal, TidemillError } from '../protocol/index.js';
import { recordAudit } from '../store/index.js';
import { tenantNamed } from './account-rows.js';
import type { BrowserSessions, Visitor } from './browser-sessions.js';
import type { Core } from './core.js';
import { type Identity, type OidcChecks, OidcProvider, type OidcSettings } from './oidc-provider.js';
import type { Db } from './registry.js';
import { WorkQueue } from './work-queue.js';

/** A stranger's request makes the server call the provider. */
const EXCHANGES = { runningMax: 4, waitingMax: 64 } as const;

type Match = Principal & { readonly isLinked: boolean };

export class OidcSignIn {
  private readonly provider: OidcProvider;
  private readonly exchanges = new WorkQueue(EXCHANGES);

  constructor(
    private readonly core: Core,
    private readonly sessions: BrowserSessions,
    settings: OidcSettings,
  ) {
    this.provider = new OidcProvider(settings);
  }

  begin(redirectUri: string): Promise<{ location: string; checks: OidcChecks }> {
    return this.provider.begin(redirectUri).catch((error: unknown) => {
      this.core.logger.warn({ reason: messageOf(error) }, 'The OpenID provider cannot be reached');
      throw new TidemillError('UNAVAILABLE', 'The OpenID provider cannot be reached');
    });
  }

  /** Gives the secret for the session's cookie. */
  async finish(
    callback: URL,
    checks: OidcChecks,
    tenant: string | undefined,
    visitor: Visitor,
  ): Promise<string> {
    const refuse = (reason: string): TidemillError => {
      this.core.signIns.failed(undefined, { method: 'oidc', address: visitor.address }, reason);
      return new TidemillError('UNAUTHORIZED', `The sign-in failed: ${reason}`);
    };
    const identity = await this.exchanges.run(() =>
      this.provider.finish(callback, checks).catch((error: unknown) => {
        this.core.logger.debug({ reason: messageOf(error) }, "The OpenID provider's answer was refused");
        throw refuse("the provider's answer is not valid");
      }),
    );
    const named = tenant === undefined ? undefined : tenantNamed(tenant);
    const [member, other] = await this.matches(this.core.store.reads, identity, named);
    if (!member) throw refuse('no active user has this subject, or this verified email address');
    if (other) throw refuse('several users fit: name the tenant, or have the subject linked');
    return this.sessions.open(member, 'oidc', visitor, async (db) => {
      const [confirmed] = await this.matches(db, identity, member.tenant);
      if (confirmed?.username !== member.username) throw refuse('the link has just been changed');
      if (!confirmed.isLinked) await this.link(db, member, identity);
    });
  }

  /** A link outranks an address, and a member who has one is not found by address. */
  private async matches(db: Db, { subject, email }: Identity, only: string | undefined): Promise<Match[]> {
    const { registry, directory, authority } = this.core;
    if (!isName(subject)) return [];
    const ofIssuer = db
      .selectFrom('account_identity')
      .selectAll()
      .where('issuer', '=', this.provider.settings.issuer);
    const all = await ofIssuer.where('subject', '=', subject).execute();
    const links = all.filter(({ tenant }) => tenant === (only ?? tenant));
    if (links.length > 0 || email === undefined)
      return links.filter((link) => authority.rolesOf(link)).map((link) => ({ ...link, isLinked: true }));
    const found: Match[] = [];
    // Only ASCII letters are folded: the Kelvin sign would otherwise pass for a k.
    const fold = (text: string): string => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
    for (const tenant of only === undefined ? registry.tenants.keys() : [only]) {
      for (const { username, email: own } of [...directory.members(tenant)]) {
        if (own === null || fold(own) !== fold(email) || !authority.rolesOf({ tenant, username })) continue;
        const link = await ofIssuer
          .where('tenant', '=', tenant)
          .where('username', '=', username)
          .executeTakeFirst();
        if (!link) found.push({ tenant, username, isLinked: false });
      }
    }
    return found;
  }

  /** From now on the address may change hands at the provider without the account going with it. */
  private async link(db: Db, member: Principal, { subject, email }: Identity): Promise<void> {
    const { tenant, username } = member;
    const { issuer } = this.provider.settings;
    await db.insertInto('account_identity').values({ tenant, username, issuer, subject }).execute();
    await recordAudit(db, member, 'subject.link', username, { subject, email });
  }
}
