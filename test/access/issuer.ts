// A small OpenID provider on loopback. It signs in whoever a test names, and can be told to answer wrongly.
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';

export async function startIssuer() {
  const [own, foreign] = [await generateKeyPair('ES256'), await generateKeyPair('ES256')];
  const settings = { issuer: '', clientId: 'tidemill', clientSecret: 'shared secret' };
  const codes = new Map();
  const userInfos = new Map();

  async function redeem(form: URLSearchParams) {
    const grant = codes.get(form.get('code'));
    codes.delete(form.get('code'));
    const challenge = createHash('sha256')
      .update(form.get('code_verifier') ?? '')
      .digest('base64url');
    if (
      form.get('client_secret') !== settings.clientSecret ||
      grant?.asked.get('code_challenge') !== challenge ||
      grant.asked.get('redirect_uri') !== form.get('redirect_uri')
    )
      return { error: 'invalid_grant' };
    const now = Math.floor(Date.now() / 1000);
    const usual = {
      iss: settings.issuer,
      aud: settings.clientId,
      iat: now,
      exp: now + 60,
      nonce: grant.asked.get('nonce'),
    };
    const idToken = await new SignJWT({ ...usual, ...grant.claims })
      .setProtectedHeader({ alg: 'ES256' })
      .sign((grant.isForged ? foreign : own).privateKey);
    const accessToken = randomUUID();
    userInfos.set(`Bearer ${accessToken}`, { sub: grant.claims.sub, ...grant.userInfo });
    return { access_token: accessToken, token_type: 'Bearer', id_token: idToken };
  }

  const answers = {
    '/.well-known/openid-configuration': () => ({
      issuer: settings.issuer,
      authorization_endpoint: `${settings.issuer}/authorize`,
      token_endpoint: `${settings.issuer}/token`,
      userinfo_endpoint: `${settings.issuer}/userinfo`,
      jwks_uri: `${settings.issuer}/keys`,
      id_token_signing_alg_values_supported: ['ES256'],
      token_endpoint_auth_methods_supported: ['client_secret_post'],
    }),
    '/keys': async () => ({ keys: [await exportJWK(own.publicKey)] }),
    '/token': async (request) => redeem(new URLSearchParams(await text(request))),
    '/userinfo': (request) => userInfos.get(request.headers.authorization),
  };
  const server = createServer(async (request, response) => {
    const answer = await answers[request.url](request);
    response
      .writeHead(answer.error ? 400 : 200, { 'content-type': 'application/json', connection: 'close' })
      .end(JSON.stringify(answer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  settings.issuer = `http://127.0.0.1:${server.address().port}`;

  /** What a person's visit to the provider leads to: the query with which the browser is sent back. */
  function authorize(location: string, grant: object): URLSearchParams {
    const asked = new URL(location).searchParams;
    const code = randomUUID();
    codes.set(code, { asked, ...grant });
    return new URLSearchParams({ code, state: asked.get('state') });
  }
  return { settings, authorize, close: () => server.close() };
}
