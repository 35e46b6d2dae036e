import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { FastifyBaseLogger, FastifyInstance } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { Services, Sessions } from '../gateway/index.js';
import type { Store } from '../store/index.js';
import type { Site } from './browsers.js';
import type { Sockets } from './sockets.js';
import type { Traffic } from './traffic.js';

export type App = FastifyInstance<
  Server,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  ZodTypeProvider
>;

export interface NodeParts {
  readonly services: Services;
  readonly sessions: Sessions;
  readonly store: Store;
}

/** What routes are handed. Each takes the parts that it names. */
export interface Context extends NodeParts {
  readonly site: Site;
  readonly sockets: Sockets;
  readonly traffic: Traffic;
}
