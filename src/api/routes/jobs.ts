import { z } from 'zod';
import {
  ACTIVATIONS,
  callOperation,
  checkJob,
  JOB_RETRIES,
  JOB_TIMEOUT_MS,
  NAME,
  parseJobDecision,
  VARIABLES,
} from '../../gateway/index.js';
import { type JobDecision, type Principal, TidemillError, toVariables } from '../../protocol/index.js';
import { replied, type Reply } from '../../runtime/index.js';
import { JOBS } from '../../search/index.js';
import type { App, Context } from '../context.js';
import { addPlainRoutes } from '../plain-routes.js';
import { KEY_PARAMS, NO_CONTENT, noContent, PLAIN_COMMAND } from '../schemas.js';
import { CHANGESET, changesOf } from '../task-changes.js';

const COMMAND = { tags: ['Jobs'], params: KEY_PARAMS, response: NO_CONTENT };

/** Only task listeners and the jobs of ad-hoc sub-processes have anything to put here. */
const RESULT = z.strictObject({
  type: z.enum(['userTask', 'adHocSubProcess']).nullish(),
  denied: z.boolean().nullish(),
  deniedReason: z.string().nullish(),
  corrections: CHANGESET.extend({ assignee: z.string().nullish() }).nullish(),
  activateElements: ACTIVATIONS.nullish(),
  isCompletionConditionFulfilled: z.boolean().nullish(),
  isCancelRemainingInstances: z.boolean().nullish(),
});

const COMPLETION = z.strictObject({ variables: VARIABLES.optional(), result: RESULT.nullish() });

function decisionOf({ type, corrections, ...others }: z.infer<typeof RESULT>): JobDecision {
  const given = Object.entries(others).filter(([, value]) => value !== null);
  return parseJobDecision({ ...Object.fromEntries(given), corrections: changesOf(corrections) });
}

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

function addResultRoutes(app: App, { services, traffic }: Context): void {
  const { ownership, access } = services;
  const report = async (
    by: Principal,
    key: string,
    command: (done: Reply<undefined>) => void,
  ): Promise<void> => {
    const handOut = traffic.handOutOf(key);
    try {
      const rights = access.authority.require(by);
      if (!rights.can('jobs.work')) await checkJob(services, by.tenant, rights, key);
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
    ({ principal, params: { key }, body }, reply) => {
      const variables = toVariables(body.variables);
      const decision = body.result ? decisionOf(body.result) : undefined;
      return noContent(
        reply,
        report(principal, key, (done) =>
          ownership.runtime.completeJob(principal.tenant, key, variables, done, decision),
        ),
      );
    },
  );

  app.post(
    '/v2/jobs/:key/failure',
    { schema: { summary: 'Fail a job, with the retries that are left', ...COMMAND, body: FAILURE } },
    ({ principal, params: { key }, body }, reply) => {
      const failure = {
        retries: body.retries ?? 0,
        backoffMs: body.retryBackOff ?? 0,
        message: body.errorMessage ?? '',
        variables: toVariables(body.variables),
      };
      return noContent(
        reply,
        report(principal, key, (done) => ownership.runtime.failJob(principal.tenant, key, failure, done)),
      );
    },
  );

  app.post(
    '/v2/jobs/:key/error',
    { schema: { summary: 'Throw a business error from a job', ...COMMAND, body: ERROR } },
    ({ principal, params: { key }, body }, reply) => {
      const error = {
        code: body.errorCode,
        message: body.errorMessage ?? '',
        variables: toVariables(body.variables),
      };
      return noContent(
        reply,
        report(principal, key, (done) => ownership.runtime.throwJobError(principal.tenant, key, error, done)),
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

  addPlainRoutes(app, context, {
    path: '/v2/jobs',
    tags: COMMAND.tags,
    resource: JOBS,
    search: 'searchJobs',
  });
}
