import { z } from 'zod';
import { NAME } from '../../gateway/index.js';
import { createToken, deleteToken, listTokens } from '../../access/index.js';
import { TidemillError } from '../../protocol/index.js';
import type { App, Context } from '../context.js';
import { NO_CONTENT } from '../schemas.js';

const tags = ['Tokens'];

const TOKEN = z.object({
  id: z.string(),
  name: z.string(),
  creationTime: z.iso.datetime(),
  expiryTime: z.iso.datetime().nullable(),
});

export function addTokenRoutes(
  app: App,
  { services: { logger }, store, credentials, sockets }: Context,
): void {
  app.post(
    '/api/tokens',
    {
      schema: {
        summary: 'Create a token, whose secret is shown only this once',
        tags,
        body: z.strictObject({ name: NAME, expiryTime: z.iso.datetime({ offset: true }).nullish() }),
        response: { 201: TOKEN.extend({ secret: z.string() }) },
      },
    },
    async ({ principal, grant, body: { name, expiryTime } }, reply) => {
      // A stolen token could otherwise outlive its own expiry or deletion.
      if (grant.tokenId !== undefined)
        throw new TidemillError('FORBIDDEN', 'Creating a token needs a password, not a token');
      const token = await createToken(store, principal, {
        name,
        expiryTime: expiryTime ? Date.parse(expiryTime) : undefined,
      });
      logger.info({ username: principal.username, tokenId: token.id, tokenName: name }, 'Created a token');
      reply.code(201).header('cache-control', 'no-store');
      return token;
    },
  );

  app.get(
    '/api/tokens',
    {
      schema: {
        summary: "List the caller's tokens",
        tags,
        response: { 200: z.object({ items: z.array(TOKEN) }) },
      },
    },
    async ({ principal }) => ({ items: await listTokens(store, principal) }),
  );

  app.delete(
    '/api/tokens/:id',
    {
      schema: {
        summary: 'Delete a token and close its sockets',
        tags,
        params: z.object({ id: NAME }),
        response: NO_CONTENT,
      },
    },
    async ({ principal, params: { id } }, reply) => {
      // A commit that fails may still have happened, so the cache forgets either way.
      await deleteToken(store, principal, id).finally(() => credentials.forgetToken(id));
      sockets.closeOfToken(id);
      logger.info({ username: principal.username, tokenId: id }, 'Deleted a token');
      reply.code(204);
      return null;
    },
  );
}
