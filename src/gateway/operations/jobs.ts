import { z } from 'zod';
import { type JobDecision, LIMITS, toVariables } from '../../protocol/index.js';
import { JOBS } from '../../search/index.js';
import { BY_KEY, definedOnly, NAME, parseInput, VARIABLES } from './input.js';
import { ACTIVATIONS, toActivations } from './instances.js';
import { committed, operation, type OperationTable, searching } from './operation.js';
import { TASK_CHANGES } from './user-tasks.js';

export const JOB_RETRIES = z.int32().min(1);
/** 0 ends the lease at once. */
export const JOB_TIMEOUT_MS = z.int().min(0).max(LIMITS.delayMsMax);

const DECISION = z
  .strictObject({
    denied: z.boolean(),
    deniedReason: z.string(),
    corrections: TASK_CHANGES.extend({ assignee: NAME.nullish() }),
    activateElements: ACTIVATIONS,
    isCompletionConditionFulfilled: z.boolean(),
    isCancelRemainingInstances: z.boolean(),
  })
  .partial();

export function parseJobDecision(input: unknown): JobDecision {
  const { corrections = {}, activateElements = [], ...flags } = parseInput(DECISION, input);
  return {
    ...flags,
    corrections: definedOnly(corrections),
    activateElements: toActivations(activateElements),
  };
}

const RESULT = BY_KEY.extend({ variables: VARIABLES.optional() });
const PROBLEM = RESULT.extend({ message: z.string().default('') });

const JOB_UPDATE = BY_KEY.extend({
  retries: JOB_RETRIES.optional(),
  timeoutMs: JOB_TIMEOUT_MS.optional(),
}).refine(
  ({ retries, timeoutMs }) => retries !== undefined || timeoutMs !== undefined,
  'it changes neither the retries nor the time-out',
);

export const JOB_OPERATIONS: OperationTable<
  'completeJob' | 'failJob' | 'throwError' | 'updateJob' | 'searchJobs'
> = {
  searchJobs: searching(JOBS),
  completeJob: operation(
    RESULT.extend({ decision: z.unknown().optional() }),
    ({ ownership }, { tenant }, { key, variables, decision }) =>
      committed((reply) =>
        ownership.runtime.completeJob(
          tenant,
          key,
          toVariables(variables),
          reply,
          decision ? parseJobDecision(decision) : undefined,
        ),
      ),
  ),
  failJob: operation(
    PROBLEM.extend({ retries: z.int32().default(0), backoffMs: JOB_TIMEOUT_MS.default(0) }),
    ({ ownership }, { tenant }, { key, variables, ...failure }) =>
      committed((reply) =>
        ownership.runtime.failJob(tenant, key, { ...failure, variables: toVariables(variables) }, reply),
      ),
  ),
  throwError: operation(
    PROBLEM.extend({ code: NAME }),
    ({ ownership }, { tenant }, { key, variables, ...error }) =>
      committed((reply) =>
        ownership.runtime.throwJobError(tenant, key, { ...error, variables: toVariables(variables) }, reply),
      ),
  ),
  updateJob: operation(JOB_UPDATE, ({ ownership }, { tenant }, { key, ...changes }) =>
    committed((reply) => ownership.runtime.updateJob(tenant, key, changes, reply)),
  ),
};
