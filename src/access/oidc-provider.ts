// The talk with an OpenID provider: the code flow with PKCE, state and nonce.
import type { Configuration } from 'openid-client';
import { TidemillError } from '../protocol/index.js';

const TIMEOUT_SECONDS = 10;
const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export interface OidcSettings {
  readonly issuer: string;
  readonly clientId: string;
  readonly clientSecret?: string | undefined;
}

/** What the browser keeps between leaving and coming back. */
export interface OidcChecks {
  readonly state: string;
  readonly nonce: string;
  readonly verifier: string;
}

export interface Identity {
  readonly subject: string;
  /** Only if the provider has verified it. */
  readonly email: string | undefined;
}

export function checkOidcSettings({ issuer }: OidcSettings): void {
  const url = URL.canParse(issuer) ? new URL(issuer) : undefined;
  if (url?.protocol === 'https:' || (url?.protocol === 'http:' && LOOPBACK_HOST.test(url.hostname))) return;
  throw new TidemillError(
    'INVALID_ARGUMENT',
    'The OIDC issuer must be an https address, or http on this machine',
  );
}

export class OidcProvider {
  private configuration: Promise<Configuration> | undefined;

  constructor(readonly settings: OidcSettings) {}

  async begin(redirectUri: string): Promise<{ location: string; checks: OidcChecks }> {
    const client = await import('openid-client');
    const checks = {
      state: client.randomState(),
      nonce: client.randomNonce(),
      verifier: client.randomPKCECodeVerifier(),
    };
    const { href } = client.buildAuthorizationUrl(await this.discover(), {
      redirect_uri: redirectUri,
      scope: 'openid email',
      state: checks.state,
      nonce: checks.nonce,
      code_challenge: await client.calculatePKCECodeChallenge(checks.verifier),
      code_challenge_method: 'S256',
    });
    return { location: href, checks };
  }

  /** `callback` is the redirect URI with the query that the provider gave it. */
  async finish(callback: URL, { state, nonce, verifier }: OidcChecks): Promise<Identity> {
    const client = await import('openid-client');
    const configuration = await this.discover();
    const tokens = await client.authorizationCodeGrant(configuration, callback, {
      expectedState: state,
      expectedNonce: nonce,
      pkceCodeVerifier: verifier,
    });
    // A nonce is expected, so the grant has failed unless there is an ID token.
    const claims = tokens.claims() as NonNullable<ReturnType<typeof tokens.claims>>;
    const isElsewhere = claims.email === undefined && configuration.serverMetadata().userinfo_endpoint;
    const { email, email_verified: isVerified } = isElsewhere
      ? await client.fetchUserInfo(configuration, tokens.access_token, claims.sub)
      : claims;
    return {
      subject: claims.sub,
      email: isVerified === true && typeof email === 'string' ? email : undefined,
    };
  }

  private discover(): Promise<Configuration> {
    return (this.configuration ??= this.configure().catch((error: unknown) => {
      this.configuration = undefined;
      throw error;
    }));
  }

  private async configure(): Promise<Configuration> {
    const client = await import('openid-client');
    const { issuer, clientId, clientSecret } = this.settings;
    const url = new URL(issuer);
    const execute = [client.enableNonRepudiationChecks];
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Marked so only to stand out. It is for loopback here.
    if (url.protocol === 'http:') execute.push(client.allowInsecureRequests);
    const authenticate: Parameters<typeof client.discovery>[3] = (server, ...request) => {
      if (clientSecret === undefined) return client.None()(server, ...request);
      const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
      return (takesPost ? client.ClientSecretPost : client.ClientSecretBasic)(clientSecret)(
        server,
        ...request,
      );
    };
    return client.discovery(url, clientId, undefined, authenticate, { execute, timeout: TIMEOUT_SECONDS });
  }
}
