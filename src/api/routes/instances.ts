import { z } from 'zod';
import { ACTIVATIONS, callOperation, VARIABLES } from '../../gateway/index.js';
import { ELEMENT_INSTANCES, INSTANCES } from '../../search/index.js';
import type { App, Context } from '../context.js';
import { addPlainRoutes } from '../plain-routes.js';
import { KEY_PARAMS, NO_CONTENT, noContent, PLAIN_COMMAND, texts } from '../schemas.js';

const tags = ['Process instances'];
const TEXT_OR_NULL = z.string().nullable();
const IN_INSTANCE = texts('elementId', 'processInstanceKey');

const LISTS = [
  {
    path: '/api/process-instances/:key/history',
    summary: "Read an instance's history",
    operation: 'getHistory',
    item: IN_INSTANCE.extend({ ...texts('type', 'time', 'key').shape, details: VARIABLES }),
  },
  {
    path: '/api/process-instances/:key/waits',
    summary: 'List what an instance waits for',
    operation: 'getWaits',
    item: IN_INSTANCE.extend({
      ...texts('kind', 'key', 'since', 'why').shape,
      eventId: TEXT_OR_NULL,
      name: TEXT_OR_NULL,
      correlationKey: TEXT_OR_NULL,
      dueDate: TEXT_OR_NULL,
    }),
  },
  {
    path: '/v2/process-instances/:key/sequence-flows',
    summary: 'List the flows that an instance has taken',
    operation: 'getSequenceFlows',
    item: IN_INSTANCE.extend(
      texts(
        'sequenceFlowId',
        'rootProcessInstanceKey',
        'processDefinitionId',
        'processDefinitionKey',
        'tenantId',
      ).shape,
    ),
  },
] as const;

export function addInstanceRoutes(app: App, context: Context): void {
  const { services } = context;
  addPlainRoutes(app, context, {
    path: '/v2/process-instances',
    tags,
    resource: INSTANCES,
    search: 'searchInstances',
    read: 'getInstance',
  });
  addPlainRoutes(app, context, {
    path: '/v2/element-instances',
    tags,
    resource: ELEMENT_INSTANCES,
    search: 'searchElementInstances',
    read: 'getElementInstance',
  });

  for (const { path, summary, operation, item } of LISTS) {
    const response = { 200: z.object({ items: z.array(item as z.ZodType) }) };
    app.get(
      path,
      { schema: { summary, tags, params: KEY_PARAMS, response } },
      async ({ principal, params }) => ({
        items: await callOperation(services, principal, operation, params),
      }),
    );
  }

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

  app.post(
    '/v2/element-instances/ad-hoc-activities/:key/activation',
    {
      schema: {
        summary: 'Activate elements of an ad-hoc sub-process',
        tags,
        params: KEY_PARAMS,
        body: z.strictObject({ elements: ACTIVATIONS, cancelRemainingInstances: z.boolean().nullish() }),
        response: NO_CONTENT,
      },
    },
    ({ principal, params: { key }, body: { elements, cancelRemainingInstances } }, reply) =>
      noContent(
        reply,
        callOperation(services, principal, 'activateAdHoc', {
          key,
          elements,
          cancelRemaining: cancelRemainingInstances ?? false,
        }),
      ),
  );
}
