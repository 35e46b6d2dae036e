import { z } from 'zod';
import { callOperation, VARIABLES } from '../../gateway/index.js';
import { VARIABLE_RECORDS } from '../../search/index.js';
import type { App, Context } from '../context.js';
import { KEY_PARAMS, NO_CONTENT, noContent, pageOf, PLAIN_COMMAND } from '../schemas.js';

const tags = ['Variables'];

export const VARIABLE_SEARCH = {
  querystring: z.object({ truncateValues: z.enum(['true', 'false']).optional() }),
  body: VARIABLE_RECORDS.querySchema,
  response: { 200: pageOf(VARIABLE_RECORDS) },
};

export function addVariableRoutes(app: App, { services }: Context): void {
  app.post(
    '/v2/variables/search',
    { schema: { summary: 'Search variables', tags, ...VARIABLE_SEARCH } },
    ({ principal, query, body }) =>
      callOperation(services, principal, 'searchVariables', {
        query: body,
        truncate: query.truncateValues !== 'false',
      }),
  );

  app.get(
    '/v2/variables/:key',
    {
      schema: {
        summary: 'Read a variable, with its whole value',
        tags,
        params: KEY_PARAMS,
        response: { 200: VARIABLE_RECORDS.itemSchema.omit({ isTruncated: true }) },
      },
    },
    ({ principal, params }) => callOperation(services, principal, 'getVariable', params),
  );

  app.put(
    '/v2/element-instances/:key/variables',
    {
      schema: {
        summary: 'Set variables of an element instance or a process instance',
        tags,
        params: KEY_PARAMS,
        body: PLAIN_COMMAND.extend({ variables: VARIABLES, local: z.boolean().nullish() }),
        response: NO_CONTENT,
      },
    },
    ({ principal, params: { key }, body: { variables, local } }, reply) =>
      noContent(
        reply,
        callOperation(services, principal, 'setVariables', { key, variables, local: local ?? false }),
      ),
  );
}
