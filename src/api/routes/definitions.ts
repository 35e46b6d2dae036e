import { z } from 'zod';
import { callOperation } from '../../gateway/index.js';
import { PROCESS_DEFINITIONS } from '../../search/index.js';
import type { App, Context } from '../context.js';
import { addPlainRoutes, FORM_OR_NONE } from '../plain-routes.js';
import { KEY_PARAMS, PLAIN_COMMAND } from '../schemas.js';

const tags = ['Process definitions'];

export function addDefinitionRoutes(app: App, context: Context): void {
  const { services } = context;
  addPlainRoutes(app, context, {
    path: '/v2/process-definitions',
    tags,
    resource: PROCESS_DEFINITIONS,
    search: 'searchProcessDefinitions',
    read: 'getProcessDefinition',
    xml: 'getProcessXml',
  });

  app.get(
    '/v2/process-definitions/:key/form',
    {
      schema: {
        summary: 'Read the start form of a process',
        tags,
        params: KEY_PARAMS,
        response: FORM_OR_NONE,
      },
    },
    async ({ principal, params }, reply) => {
      const form = await callOperation(services, principal, 'getStartForm', params);
      reply.code(form ? 200 : 204);
      return form;
    },
  );

  app.post(
    '/v2/resources/:key/deletion',
    {
      schema: {
        summary: 'Delete a version of a process, a decision file or a form',
        tags: ['Deployments'],
        params: KEY_PARAMS,
        body: PLAIN_COMMAND.extend({
          deleteHistory: z.literal(false, 'deleting history is not supported').nullish(),
        }),
        response: { 200: z.object({ resourceKey: z.string(), batchOperation: z.null() }) },
      },
    },
    async ({ principal, params }) => {
      await callOperation(services, principal, 'deleteResource', params);
      return { resourceKey: params.key, batchOperation: null };
    },
  );
}
