import { z } from 'zod';
import { LIMITS } from '../../protocol/index.js';
import { JOBS } from '../../search/index.js';
import { KEY, withinTenant } from './input.js';
import { committed, operation, type OperationTable } from './operation.js';

export const JOB_RETRIES = z.int32().min(1);
/** 0 ends the lease at once. */
export const JOB_TIMEOUT_MS = z.int().min(0).max(LIMITS.delayMsMax);

const JOB_UPDATE = z
  .strictObject({ key: KEY, retries: JOB_RETRIES.optional(), timeoutMs: JOB_TIMEOUT_MS.optional() })
  .refine(
    ({ retries, timeoutMs }) => retries !== undefined || timeoutMs !== undefined,
    'it changes neither the retries nor the time-out',
  );

export const JOB_OPERATIONS: OperationTable<'updateJob' | 'searchJobs'> = {
  updateJob: operation(JOB_UPDATE, ({ ownership }, { tenant }, { key, ...changes }) =>
    committed((reply) => ownership.runtime.updateJob(tenant, key, changes, reply)),
  ),
  searchJobs: operation(JOBS.querySchema, ({ search }, { tenant }, query) =>
    search.find(JOBS, tenant, withinTenant(tenant, query)),
  ),
};
