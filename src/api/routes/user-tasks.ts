import { z } from 'zod';
import { callOperation, NAME, OPTIONAL_NAME, VARIABLES } from '../../gateway/index.js';
import { USER_TASKS } from '../../search/index.js';
import type { App, Context } from '../context.js';
import { addPlainRoutes, FORM_OR_NONE } from '../plain-routes.js';
import { KEY_PARAMS, NO_CONTENT, noContent } from '../schemas.js';
import { CHANGESET, changesOf } from '../task-changes.js';
import { VARIABLE_SEARCH } from './variables.js';

const tags = ['User tasks'];
const COMMAND = { tags, params: KEY_PARAMS, response: NO_CONTENT };
const WITH_ACTION = z.strictObject({ action: OPTIONAL_NAME.nullish().transform((action) => action ?? '') });

const onTask = (
  { key }: { key: string },
  { action }: { action: string },
): { key: string; action: string | undefined } => ({ key, action: action || undefined });

function addCommandRoutes(app: App, { services }: Context): void {
  app.post(
    '/v2/user-tasks/:key/assignment',
    {
      schema: {
        summary: 'Assign a task',
        ...COMMAND,
        body: WITH_ACTION.extend({ assignee: NAME, allowOverride: z.boolean().nullish() }),
      },
    },
    ({ principal, params, body }, reply) => {
      const input = {
        ...onTask(params, body),
        assignee: body.assignee,
        allowOverride: body.allowOverride ?? true,
      };
      return noContent(reply, callOperation(services, principal, 'assignUserTask', input));
    },
  );

  app.delete(
    '/v2/user-tasks/:key/assignee',
    { schema: { summary: "Remove a task's assignee", ...COMMAND } },
    ({ principal, params }, reply) =>
      noContent(reply, callOperation(services, principal, 'unassignUserTask', params)),
  );

  app.patch(
    '/v2/user-tasks/:key',
    {
      schema: {
        summary: "Change a task's dates, candidates or priority",
        ...COMMAND,
        body: WITH_ACTION.extend({ changeset: CHANGESET.nullish() }),
      },
    },
    ({ principal, params, body }, reply) =>
      noContent(
        reply,
        callOperation(services, principal, 'updateUserTask', {
          ...onTask(params, body),
          changes: changesOf(body.changeset),
        }),
      ),
  );

  app.post(
    '/v2/user-tasks/:key/completion',
    {
      schema: {
        summary: 'Complete a task',
        ...COMMAND,
        body: WITH_ACTION.extend({ variables: VARIABLES.optional() }),
      },
    },
    ({ principal, params, body }, reply) =>
      noContent(
        reply,
        callOperation(services, principal, 'completeUserTask', {
          ...onTask(params, body),
          variables: body.variables,
        }),
      ),
  );
}

export function addUserTaskRoutes(app: App, context: Context): void {
  const { services } = context;
  addPlainRoutes(app, context, {
    path: '/v2/user-tasks',
    tags,
    resource: USER_TASKS,
    search: 'searchUserTasks',
    read: 'getUserTask',
  });
  addCommandRoutes(app, context);

  app.get(
    '/v2/user-tasks/:key/form',
    { schema: { summary: "Read a task's form", tags, params: KEY_PARAMS, response: FORM_OR_NONE } },
    async ({ principal, params }, reply) => {
      const form = await callOperation(services, principal, 'getUserTaskForm', params);
      reply.code(form ? 200 : 204);
      return form;
    },
  );

  for (const effective of [false, true]) {
    const summary = effective
      ? 'Search the variables that a task sees'
      : 'Search the variables of the scopes around a task';
    app.post(
      `/v2/user-tasks/:key/${effective ? 'effective-' : ''}variables/search`,
      { schema: { summary, tags, params: KEY_PARAMS, ...VARIABLE_SEARCH } },
      ({ principal, params: { key }, query, body }) =>
        callOperation(services, principal, 'searchUserTaskVariables', {
          key,
          effective,
          query: body,
          truncate: query.truncateValues !== 'false',
        }),
    );
  }
}
