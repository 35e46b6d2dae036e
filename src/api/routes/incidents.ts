import { callOperation } from '../../gateway/index.js';
import { TidemillError } from '../../protocol/index.js';
import { INCIDENTS } from '../../search/index.js';
import type { App, Context } from '../context.js';
import { itemOf, KEY_PARAMS, NO_CONTENT, noContent, pageOf, PLAIN_COMMAND } from '../schemas.js';

const tags = ['Incidents'];
const SEARCH = { tags, body: INCIDENTS.querySchema, response: { 200: pageOf(INCIDENTS) } };

export function addIncidentRoutes(app: App, { services }: Context): void {
  app.post(
    '/v2/incidents/search',
    { schema: { summary: 'Search incidents', ...SEARCH } },
    ({ principal, body }) => callOperation(services, principal, 'searchIncidents', body),
  );

  app.post(
    '/v2/process-instances/:key/incidents/search',
    { schema: { summary: "Search an instance's incidents", params: KEY_PARAMS, ...SEARCH } },
    async ({ principal, params, body }) => {
      if ((body.filter?.processInstanceKey ?? params.key) !== params.key) {
        throw new TidemillError(
          'INVALID_ARGUMENT',
          'filter.processInstanceKey differs from the key in the path',
        );
      }
      // An unknown instance is a 404, not an empty page.
      await callOperation(services, principal, 'getInstance', params);
      const filter = { ...body.filter, processInstanceKey: params.key };
      return callOperation(services, principal, 'searchIncidents', { ...body, filter });
    },
  );

  app.get(
    '/v2/incidents/:key',
    {
      schema: { summary: 'Read an incident', tags, params: KEY_PARAMS, response: { 200: itemOf(INCIDENTS) } },
    },
    ({ principal, params }) => callOperation(services, principal, 'getIncident', params),
  );

  app.post(
    '/v2/incidents/:key/resolution',
    {
      schema: {
        summary: 'Try the failed step again',
        tags,
        params: KEY_PARAMS,
        body: PLAIN_COMMAND,
        response: NO_CONTENT,
      },
    },
    ({ principal, params }, reply) =>
      noContent(reply, callOperation(services, principal, 'resolveIncident', params)),
  );
}
