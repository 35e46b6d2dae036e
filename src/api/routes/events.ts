// Messages, signals and conditions.
import { z } from 'zod';
import { callOperation, checkTenant, KEY, NAME, OPTIONAL_NAME, VARIABLES } from '../../gateway/index.js';
import { LIMITS } from '../../protocol/index.js';
import { SUBSCRIPTIONS } from '../../search/index.js';
import type { App, Context } from '../context.js';
import { addPlainRoutes } from '../plain-routes.js';
import { LONG, TENANT, texts } from '../schemas.js';

const tags = ['Events'];

const EVENT = z.strictObject({ variables: VARIABLES.optional(), tenantId: TENANT });
const MESSAGE = EVENT.extend({ name: NAME, correlationKey: OPTIONAL_NAME.nullish() });

function addMessageRoutes(app: App, { services }: Context): void {
  app.post(
    '/v2/messages/publication',
    {
      schema: {
        summary: 'Publish a message, which is buffered for its time to live',
        tags,
        body: MESSAGE.extend({ timeToLive: LONG.nullish(), messageId: OPTIONAL_NAME.nullish() }),
        response: { 200: texts('messageKey', 'tenantId') },
      },
    },
    ({ principal, body: { tenantId, name, variables, correlationKey, timeToLive, messageId } }) => {
      checkTenant(principal.tenant, tenantId);
      // Clients ask for "for ever" with the largest number that they have.
      const timeToLiveMs = Math.max(0, Math.min(Number(timeToLive ?? 0), LIMITS.delayMsMax));
      const message = {
        name,
        variables,
        correlationKey: correlationKey ?? '',
        messageId: messageId ?? '',
        timeToLiveMs,
      };
      return callOperation(services, principal, 'publishMessage', message);
    },
  );

  app.post(
    '/v2/messages/correlation',
    {
      schema: {
        summary: 'Deliver a message now, or fail if nothing takes it',
        tags,
        body: MESSAGE,
        response: { 200: texts('messageKey', 'processInstanceKey', 'tenantId') },
      },
    },
    ({ principal, body: { tenantId, name, variables, correlationKey } }) => {
      checkTenant(principal.tenant, tenantId);
      return callOperation(services, principal, 'correlateMessage', {
        name,
        variables,
        correlationKey: correlationKey ?? '',
      });
    },
  );
}

export function addEventRoutes(app: App, context: Context): void {
  const { services } = context;
  addMessageRoutes(app, context);
  addPlainRoutes(app, context, {
    path: '/v2/message-subscriptions',
    tags,
    resource: SUBSCRIPTIONS,
    search: 'searchMessageSubscriptions',
  });

  app.post(
    '/v2/signals/broadcast',
    {
      schema: {
        summary: 'Send a signal to all that wait for it',
        tags,
        body: EVENT.extend({ signalName: NAME }),
        response: { 200: texts('signalKey', 'tenantId') },
      },
    },
    ({ principal, body: { tenantId, signalName, variables } }) => {
      checkTenant(principal.tenant, tenantId);
      return callOperation(services, principal, 'broadcastSignal', { name: signalName, variables });
    },
  );

  app.post(
    '/v2/conditionals/evaluation',
    {
      schema: {
        summary: 'Start the processes whose conditional start event holds',
        tags,
        body: EVENT.extend({ processDefinitionKey: KEY.nullish() }),
        response: {
          200: texts('conditionalEvaluationKey', 'tenantId').extend({
            processInstances: z.array(texts('processDefinitionKey', 'processInstanceKey')),
          }),
        },
      },
    },
    ({ principal, body: { tenantId, variables = {}, processDefinitionKey } }) => {
      checkTenant(principal.tenant, tenantId);
      return callOperation(services, principal, 'evaluateConditions', {
        variables,
        processDefinitionKey: processDefinitionKey ?? undefined,
      });
    },
  );
}
