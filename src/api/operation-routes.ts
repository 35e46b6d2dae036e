// Routes that are one operation each. The path, the query and the body together are its input.
import { z } from 'zod';
import { callOperation, inputSchemaOf } from '../gateway/index.js';
import { isVariables, type OperationName, TidemillError } from '../protocol/index.js';
import type { App, Context } from './context.js';

export type OperationRoute = readonly [
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE',
  path: string,
  operation: OperationName,
  summary: string,
];

declare module 'fastify' {
  interface FastifyContextConfig {
    operation?: OperationName;
  }
}

/** The operation's input, apart from what the path gives. */
export function restOfInput(operation: OperationName, path: string): z.ZodType | undefined {
  const schema = inputSchemaOf(operation);
  if (!(schema instanceof z.ZodObject)) return schema;
  const inPath = path.split('/');
  const rest = Object.entries(schema.shape).filter(([name]) => !inPath.includes(`:${name}`));
  return rest.length > 0 ? z.object(Object.fromEntries(rest)) : undefined;
}

/** A null result is 204, and a list is `{ items }`. Values from a query are text, so their schemas must coerce. */
export function addOperationRoutes(
  app: App,
  { services }: Context,
  tag: string,
  routes: readonly OperationRoute[],
): void {
  for (const [method, url, operation, summary] of routes) {
    app.route({
      method,
      url,
      config: { operation },
      schema: { summary, tags: [tag] },
      handler: async ({ principal, params, query, body = {} }, reply) => {
        if (!isVariables(body)) throw new TidemillError('INVALID_ARGUMENT', 'The body must be a JSON object');
        const input = { ...(query as object), ...(body as object), ...(params as object) };
        const result: unknown = await callOperation(services, principal, operation, input as never);
        if (result === null) return reply.code(204).send();
        return Array.isArray(result) ? { items: result } : result;
      },
    });
  }
}
