import { z } from 'zod';
import { callOperation, VARIABLES } from '../../gateway/index.js';
import { INSTANCES } from '../../search/index.js';
import type { App, Context } from '../context.js';
import { itemOf, KEY_PARAMS, NO_CONTENT, noContent, pageOf, PLAIN_COMMAND } from '../schemas.js';

const tags = ['Process instances'];

const HISTORY = z.object({
  items: z.array(
    z.object({
      type: z.string(),
      time: z.iso.datetime(),
      key: z.string(),
      elementId: z.string(),
      details: VARIABLES,
    }),
  ),
});

export function addInstanceRoutes(app: App, { services }: Context): void {
  app.post(
    '/v2/process-instances/search',
    {
      schema: {
        summary: 'Search instances',
        tags,
        body: INSTANCES.querySchema,
        response: { 200: pageOf(INSTANCES) },
      },
    },
    ({ principal, body }) => callOperation(services, principal, 'searchInstances', body),
  );

  app.get(
    '/v2/process-instances/:key',
    {
      schema: { summary: 'Read an instance', tags, params: KEY_PARAMS, response: { 200: itemOf(INSTANCES) } },
    },
    ({ principal, params }) => callOperation(services, principal, 'getInstance', params),
  );

  app.get(
    '/api/process-instances/:key/history',
    {
      schema: { summary: "Read an instance's history", tags, params: KEY_PARAMS, response: { 200: HISTORY } },
    },
    async ({ principal, params }) => ({
      items: await callOperation(services, principal, 'getHistory', params),
    }),
  );

  app.post(
    '/v2/process-instances/:key/cancellation',
    {
      schema: {
        summary: 'Cancel an instance',
        tags,
        params: KEY_PARAMS,
        body: PLAIN_COMMAND,
        response: NO_CONTENT,
      },
    },
    ({ principal, params }, reply) =>
      noContent(reply, callOperation(services, principal, 'cancelInstance', params)),
  );
}
