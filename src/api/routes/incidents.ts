import { callOperation, withinTenant } from '../../gateway/index.js';
import { TidemillError } from '../../protocol/index.js';
import { INCIDENTS } from '../../search/index.js';
import type { App, Context } from '../context.js';
import { addPlainRoutes } from '../plain-routes.js';
import { KEY_PARAMS, NO_CONTENT, noContent, pageOf, PLAIN_COMMAND } from '../schemas.js';

const tags = ['Incidents'];
const SEARCH = { tags, body: INCIDENTS.querySchema, response: { 200: pageOf(INCIDENTS) } };

export function addIncidentRoutes(app: App, context: Context): void {
  const { services } = context;
  addPlainRoutes(app, context, {
    path: '/v2/incidents',
    tags,
    resource: INCIDENTS,
    search: 'searchIncidents',
    read: 'getIncident',
  });

  app.post(
    '/v2/process-instances/:key/incidents/search',
    {
      schema: {
        summary: 'Search the incidents of an instance and of those that it called',
        params: KEY_PARAMS,
        ...SEARCH,
      },
    },
    async ({ principal, params, body }) => {
      if ((body.filter?.processInstanceKey ?? params.key) !== params.key) {
        throw new TidemillError(
          'INVALID_ARGUMENT',
          'filter.processInstanceKey differs from the key in the path',
        );
      }
      const { tenant } = principal;
      if (!services.access.can(principal, 'instances.read'))
        await callOperation(services, principal, 'getInstance', params);
      const processInstanceKey = { $in: await services.search.calledFrom(tenant, params.key) };
      const query = withinTenant(tenant, body);
      return services.search.find(INCIDENTS, tenant, {
        ...query,
        filter: { ...query.filter, processInstanceKey },
      });
    },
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
