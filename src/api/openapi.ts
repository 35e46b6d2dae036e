import { createRequire } from 'node:module';
import swagger from '@fastify/swagger';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import type { App } from './context.js';
import { PROBLEM, PROBLEM_TYPE } from './problems.js';

const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };

const FAILURE = { description: 'A failure', content: { [PROBLEM_TYPE]: { schema: PROBLEM } } };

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
    transform: ({ schema, route, ...document }) => {
      const response = { ...(schema.response as object), default: FAILURE };
      const body = route.config?.describedBody ?? schema.body;
      const security = route.config?.isPublic ? [] : undefined;
      return jsonSchemaTransform({ ...document, route, schema: { ...schema, body, response, security } });
    },
  });
  app.get('/api/openapi.json', { schema: { summary: 'This document', tags: ['Node'] } }, () => app.swagger());
}

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The schema of a body that the handler reads for itself. */
    describedBody?: unknown;
  }
}
