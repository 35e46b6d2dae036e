import { z } from 'zod';
import type { HttpAuthentication } from '../../protocol/index.js';
import { optional } from '../input.js';

const TEXT = z.string().min(1);

export const HTTP_AUTHENTICATIONS = [
  z.object({ type: z.literal('noAuth') }),
  z.object({ type: z.literal('basic'), username: TEXT, password: optional(TEXT) }),
  z.object({ type: z.literal('bearer'), token: TEXT }),
  z.object({
    type: z.literal('apiKey'),
    apiKeyLocation: optional(z.enum(['headers', 'query'])),
    name: TEXT,
    value: TEXT,
  }),
  z.object({
    type: z.literal('oauth-client-credentials-flow'),
    oauthTokenEndpoint: TEXT,
    clientId: TEXT,
    clientSecret: TEXT,
    audience: optional(TEXT),
    scopes: optional(TEXT),
    clientAuthentication: optional(z.enum(['basicAuthHeader', 'credentialsBody'])),
  }),
] as const;

export const HTTP_AUTHENTICATION: z.ZodType<HttpAuthentication> = z.discriminatedUnion(
  'type',
  HTTP_AUTHENTICATIONS,
);
