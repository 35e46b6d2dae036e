import { z } from 'zod';
import { callOperation, KEY } from '../../gateway/index.js';
import { TidemillError } from '../../protocol/index.js';
import { TASK_LIMITS } from '../../tasks/index.js';
import type { App, Context } from '../context.js';
import { addOperationRoutes } from '../operation-routes.js';
import { KEY_PARAMS } from '../schemas.js';

const tag = 'Inbox';
const BYTES = z.string().meta({ format: 'binary' });

/** Whatever a file holds, a browser saves it and never shows or runs it. */
function downloadHeaders(name: string): Record<string, string> {
  const plain = name.replace(/[^\w .-]/g, '_');
  const encoded = encodeURIComponent(name).replace(
    /['()*]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16)}`,
  );
  return {
    'content-type': 'application/octet-stream',
    'content-disposition': `attachment; filename="${plain}"; filename*=UTF-8''${encoded}`,
    'x-content-type-options': 'nosniff',
    'content-security-policy': "sandbox; default-src 'none'",
    'cache-control': 'private, no-store',
  };
}

function addFileRoutes(app: App, { services }: Context): void {
  // A file is its bytes, even one that says it is JSON.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  app.post(
    '/api/tasks/:key/files',
    {
      config: { operation: 'attachTaskFile', hasRawBytes: true, describedBody: BYTES },
      schema: {
        summary: 'Attach the body as a file',
        tags: [tag],
        consumes: ['application/octet-stream'],
        params: KEY_PARAMS,
        querystring: z.strictObject({ name: z.string(), isShared: z.stringbool().optional() }),
        response: { 200: z.object({ fileId: z.string() }) },
      },
      // eslint-disable-next-line @typescript-eslint/require-await -- a hook that refuses by throwing
      preParsing: async ({ headers }) => {
        if (Number(headers['content-length']) > TASK_LIMITS.fileBytesMax)
          throw new TidemillError(
            'PAYLOAD_TOO_LARGE',
            `A file may have at most ${TASK_LIMITS.fileBytesMax} bytes`,
          );
      },
    },
    ({ principal, params, query, body }) =>
      callOperation(services, principal, 'attachTaskFile', { ...params, ...query, content: body ?? '' }),
  );
  app.get(
    '/api/tasks/:key/files/:fileId',
    {
      config: { operation: 'getTaskFile', hasRawBytes: true },
      schema: {
        summary: 'Download a file',
        tags: [tag],
        produces: ['application/octet-stream'],
        params: z.object({ key: KEY, fileId: z.string() }),
      },
    },
    async ({ principal, params }, reply) => {
      const { name, content } = await callOperation(services, principal, 'getTaskFile', params);
      return reply
        .headers(downloadHeaders(name))
        .send(Buffer.from(content.buffer, content.byteOffset, content.length));
    },
  );
}

export function addInboxRoutes(app: App, context: Context): void {
  addOperationRoutes(app, context, tag, [
    ['POST', '/api/inbox/search', 'searchInbox', "List one view of the caller's tasks"],
    ['GET', '/api/inbox/counts', 'countInbox', 'Count the tasks in each view'],
    ['GET', '/api/tasks/:key', 'getTaskPage', 'Read a task with its form, variables, comments and files'],
    ['POST', '/api/tasks/:key/claim', 'claimTask', 'Claim a task'],
    ['GET', '/api/tasks/:key/delegates', 'findDelegates', 'List those to whom a task can be delegated'],
    ['POST', '/api/tasks/:key/delegation', 'delegateTask', 'Delegate a task'],
    ['POST', '/api/tasks/:key/return', 'returnTask', 'Return a task to its delegator or its pool'],
    [
      'POST',
      '/api/tasks/:key/form-check',
      'checkTaskForm',
      "List what is wrong with values for a task's form",
    ],
    ['POST', '/api/tasks/:key/submission', 'submitTask', 'Complete a task through its form'],
    ['POST', '/api/tasks/:key/comments', 'commentOnTask', 'Comment on a task'],
    ['DELETE', '/api/tasks/:key/files/:fileId', 'removeTaskFile', 'Remove a file'],
    [
      'POST',
      '/api/start-forms/:processId/check',
      'checkStartForm',
      'List what is wrong with values for a start form',
    ],
    [
      'POST',
      '/api/start-forms/:processId/submission',
      'submitStartForm',
      'Start an instance through its form',
    ],
  ]);
  app.register((scope, _options, done) => {
    addFileRoutes(scope.withTypeProvider(), context);
    done();
  });
}
