// Closed by default: one hook guards every route, known or not, before any body is read.
import type { FastifyRequest } from 'fastify';
import type { Principal } from '../gateway/index.js';
import type { Grant } from '../access/index.js';
import { messageOf, TidemillError } from '../protocol/index.js';
import type { App, Context } from './context.js';

declare module 'fastify' {
  interface FastifyRequest {
    grant: Grant;
    principal: Principal;
  }
  interface FastifyContextConfig {
    isPublic?: boolean;
  }
}

/** A browser adds Basic credentials that it remembers to the requests of any page, also to forms and sockets. */
function isFromOtherSite({ headers }: FastifyRequest): boolean {
  const { origin, host } = headers;
  if (origin === undefined || headers['sec-fetch-site'] === 'same-origin') return false;
  return !URL.canParse(origin) || new URL(origin).host !== host;
}

function admit(request: FastifyRequest, grant: Grant): TidemillError | undefined {
  if (isFromOtherSite(request))
    return new TidemillError('FORBIDDEN', 'Pages of other sites may not call this API');
  request.grant = grant;
  request.principal = grant.principal;
  return undefined;
}

export function requireCredentials(app: App, { credentials, traffic, services: { logger } }: Context): void {
  const refusalOf = (request: FastifyRequest, error: unknown): TidemillError => {
    if (error instanceof TidemillError && error.code !== 'UNAVAILABLE') {
      logger.debug({ address: request.ip, reason: error.message }, 'Refused credentials');
      return error;
    }
    // The caller is still a stranger, and is not told what the store said.
    logger.warn({ reason: messageOf(error) }, 'Credentials could not be checked');
    return new TidemillError('UNAVAILABLE', 'The credentials cannot be checked at the moment');
  };

  app.decorateRequest('grant');
  app.decorateRequest('principal');
  app.addHook('onRequest', (request, _reply, done) => {
    if (request.routeOptions.config.isPublic) {
      done();
      return;
    }
    // The first account is made only once the port is open, and right credentials must not get a 401 meanwhile.
    if (traffic.phase === 'starting') {
      done(new TidemillError('UNAVAILABLE', 'The server is starting'));
      return;
    }
    const outcome = credentials.authenticate(request.headers.authorization);
    if (!(outcome instanceof Promise)) {
      done(admit(request, outcome));
      return;
    }
    outcome.then(
      (grant) => done(admit(request, grant)),
      (error: unknown) => done(refusalOf(request, error)),
    );
  });
}
