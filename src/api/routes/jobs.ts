import { z } from 'zod';
import { callOperation, JOB_RETRIES, JOB_TIMEOUT_MS, NAME, VARIABLES } from '../../gateway/index.js';
import { TidemillError, toVariables } from '../../protocol/index.js';
import { replied, type Reply } from '../../runtime/index.js';
import { JOBS } from '../../search/index.js';
import type { App, Context } from '../context.js';
import { KEY_PARAMS, NO_CONTENT, noContent, pageOf, PLAIN_COMMAND } from '../schemas.js';

const COMMAND = { tags: ['Jobs'], params: KEY_PARAMS, response: NO_CONTENT };

const COMPLETION = z.strictObject({
  variables: VARIABLES.optional(),
  // Only listeners and ad-hoc sub-processes have anything to put here.
  result: z.strictObject({}).nullish(),
});

const FAILURE = z.strictObject({
  retries: z.int32().nullish(),
  errorMessage: z.string().nullish(),
  retryBackOff: JOB_TIMEOUT_MS.nullish(),
  variables: VARIABLES.optional(),
});

const ERROR = z.strictObject({
  errorCode: NAME,
  errorMessage: z.string().nullish(),
  variables: VARIABLES.optional(),
});

const UPDATE = PLAIN_COMMAND.extend({
  changeset: z.strictObject({ retries: JOB_RETRIES.nullish(), timeout: JOB_TIMEOUT_MS.nullish() }),
});

function addResultRoutes(app: App, { services: { ownership }, traffic }: Context): void {
  const report = async (key: string, command: (done: Reply<undefined>) => void): Promise<void> => {
    const handOut = traffic.handOutOf(key);
    try {
      await replied(command);
      traffic.handedBack(key, handOut);
    } catch (error) {
      // After any other failure the worker still holds the job, and may send its result again.
      const isOver =
        error instanceof TidemillError && (error.code === 'NOT_FOUND' || error.code === 'INVALID_STATE');
      if (isOver) traffic.handedBack(key, handOut);
      throw error;
    }
  };

  app.post(
    '/v2/jobs/:key/completion',
    { schema: { summary: 'Complete a job', ...COMMAND, body: COMPLETION } },
    ({ principal: { tenant }, params: { key }, body }, reply) => {
      const variables = toVariables(body.variables);
      return noContent(
        reply,
        report(key, (done) => ownership.runtime.completeJob(tenant, key, variables, done)),
      );
    },
  );

  app.post(
    '/v2/jobs/:key/failure',
    { schema: { summary: 'Fail a job, with the retries that are left', ...COMMAND, body: FAILURE } },
    ({ principal: { tenant }, params: { key }, body }, reply) => {
      const failure = {
        retries: body.retries ?? 0,
        backoffMs: body.retryBackOff ?? 0,
        message: body.errorMessage ?? '',
        variables: toVariables(body.variables),
      };
      return noContent(
        reply,
        report(key, (done) => ownership.runtime.failJob(tenant, key, failure, done)),
      );
    },
  );

  app.post(
    '/v2/jobs/:key/error',
    { schema: { summary: 'Throw a business error from a job', ...COMMAND, body: ERROR } },
    ({ principal: { tenant }, params: { key }, body }, reply) => {
      const error = {
        code: body.errorCode,
        message: body.errorMessage ?? '',
        variables: toVariables(body.variables),
      };
      return noContent(
        reply,
        report(key, (done) => ownership.runtime.throwJobError(tenant, key, error, done)),
      );
    },
  );
}

export function addJobRoutes(app: App, context: Context): void {
  const { services, traffic } = context;
  addResultRoutes(app, context);

  app.patch(
    '/v2/jobs/:key',
    { schema: { summary: "Change a job's retries or time-out", ...COMMAND, body: UPDATE } },
    async ({ principal, params: { key }, body: { changeset } }, reply) => {
      const timeoutMs = changeset.timeout ?? undefined;
      await callOperation(services, principal, 'updateJob', {
        key,
        retries: changeset.retries ?? undefined,
        timeoutMs,
      });
      if (timeoutMs !== undefined) traffic.leaseChanged(key, timeoutMs);
      reply.code(204);
      return null;
    },
  );

  app.post(
    '/v2/jobs/search',
    {
      schema: {
        summary: 'Search jobs',
        tags: COMMAND.tags,
        body: JOBS.querySchema,
        response: { 200: pageOf(JOBS) },
      },
    },
    ({ principal, body }) => callOperation(services, principal, 'searchJobs', body),
  );
}
