import { createRequire } from 'node:module';
import swagger from '@fastify/swagger';
import type { FastifySchema } from 'fastify';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { OperationName } from '../protocol/index.js';
import type { App } from './context.js';
import { restOfInput } from './operation-routes.js';
import { PROBLEM, PROBLEM_TYPE } from './problems.js';
import { NO_CONTENT } from './schemas.js';

const require = createRequire(import.meta.url);
const { version } = require('../../package.json') as { version: string };

const FAILURE = { description: 'A failure', content: { [PROBLEM_TYPE]: { schema: PROBLEM } } };

/** The build derives the results' schemas from the operations' types, so that no shape is written twice. */
function schemaOfOperation(operation: OperationName, method: unknown, path: string): FastifySchema {
  const results = require('#operation-results') as Record<
    OperationName,
    { schema?: { type?: string }; isNullable: boolean }
  >;
  const { schema, isNullable } = results[operation];
  const result = schema && z.unknown().meta(schema);
  const rest = restOfInput(operation, path);
  return {
    ...(rest && { [method === 'GET' || method === 'DELETE' ? 'querystring' : 'body']: rest }),
    response: {
      ...(result && { 200: schema.type === 'array' ? z.object({ items: result }) : result }),
      ...(isNullable && NO_CONTENT),
    },
  };
}

/** Describes the routes that are added after it. */
export async function describeRoutes(app: App): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Tidemill', version },
      components: {
        securitySchemes: {
          basic: { type: 'http', scheme: 'basic' },
          bearer: { type: 'http', scheme: 'bearer' },
        },
      },
      security: [{ basic: [] }, { bearer: [] }],
    },
    transform: ({ schema: given, route, ...document }) => {
      const { operation, hasRawBytes, describedBody, isPublic } = route.config ?? {};
      const schema = {
        ...given,
        ...(operation && !hasRawBytes && schemaOfOperation(operation, route.method, route.url)),
      };
      const operationId = `${String(route.method)} ${route.url}`
        .toLowerCase()
        .replace(/:/g, 'by-')
        .replace(/\W+(\w)/g, (_, first: string) => first.toUpperCase());
      const response = { ...(schema.response as object), default: FAILURE };
      const body = describedBody ?? schema.body;
      const security = isPublic ? [] : undefined;
      return jsonSchemaTransform({
        ...document,
        route,
        schema: { ...schema, operationId, body, response, security },
      });
    },
  });
  app.get('/api/openapi.json', { schema: { summary: 'This document', tags: ['Node'] } }, () => app.swagger());
}

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The schema of a body that the handler reads for itself. */
    describedBody?: unknown;
    /** The route carries a file as it is, so its operation's schemas do not describe it. */
    hasRawBytes?: boolean;
  }
}
