import { z } from 'zod';
import { BATCH_LIMITS, BATCHES } from '../../batch/index.js';
import type { Batch, BatchOperations, BatchSelection, InstanceFilter } from '../../protocol/index.js';
import { INSTANCES } from '../../search/index.js';
import { BY_KEY, KEY, NAME, withinTenant } from './input.js';
import { type Operation, operation, type OperationTable, searching } from './operation.js';
import { REASON, REPAIR } from './repairs.js';

/** Lazy like the search's own schema, which is large. */
const FILTER = z.lazy(() =>
  (INSTANCES.querySchema as z.ZodObject<{ filter: z.ZodOptional<z.ZodNullable> }>).shape.filter
    .unwrap()
    .unwrap(),
) as z.ZodType<InstanceFilter>;

const SELECTION = {
  filter: FILTER.optional(),
  keys: z.array(KEY).min(1).max(BATCH_LIMITS.keysMax).optional(),
};
const ONE_SELECTION = [
  ({ filter, keys }: BatchSelection) => (filter === undefined) !== (keys === undefined),
  'give either filter or keys',
] as const;

function inTenant<Input extends BatchSelection>(tenant: string, input: Input): Input {
  return input.filter
    ? { ...input, filter: withinTenant(tenant, { filter: { ...input.filter } }).filter }
    : input;
}

function command(name: 'pause' | 'resume' | 'cancel'): Operation<Batch> {
  return operation(BY_KEY.extend({ reason: REASON }), ({ batches }, principal, { key, reason }, requestId) =>
    batches.command(principal, key, { name, reason }, requestId),
  );
}

export const BATCH_OPERATIONS: OperationTable<keyof BatchOperations> = {
  previewBatch: operation(
    z.strictObject({ ...SELECTION, repair: REPAIR.optional() }).refine(...ONE_SELECTION),
    ({ batches }, { tenant }, { repair, ...selection }) =>
      batches.preview(tenant, inTenant(tenant, selection), repair),
  ),
  createBatch: operation(
    z
      .strictObject({
        ...SELECTION,
        repair: REPAIR,
        reason: REASON,
        ratePerSecond: z.int().min(1).max(BATCH_LIMITS.ratePerSecondMax).optional(),
        paused: z.boolean().optional(),
        idempotencyKey: NAME.optional(),
      })
      .refine(...ONE_SELECTION),
    ({ batches }, principal, input, requestId) =>
      batches.create(principal, inTenant(principal.tenant, input), requestId),
  ),
  getBatch: operation(BY_KEY, ({ batches }, { tenant }, { key }) => batches.get(tenant, key)),
  getBatchRequest: operation(BY_KEY, ({ batches }, { tenant }, { key }) => batches.request(tenant, key)),
  searchBatches: searching(BATCHES),
  searchBatchOutcomes: operation(
    BY_KEY.extend({
      filter: z.strictObject({ outcome: z.enum(['DONE', 'REFUSED', 'NOT_RUN']).optional() }).optional(),
      page: z
        .strictObject({
          limit: z.int().min(0).max(BATCH_LIMITS.outcomesPageMax).optional(),
          after: z.string().optional(),
        })
        .optional(),
    }),
    ({ batches }, { tenant }, { key, ...query }) => batches.outcomes(tenant, key, query),
  ),
  pauseBatch: command('pause'),
  resumeBatch: command('resume'),
  cancelBatch: command('cancel'),
  getIncidentGroups: operation(
    z.strictObject({
      processDefinitionId: NAME.optional(),
      limit: z.coerce.number().int().min(1).max(BATCH_LIMITS.incidentGroupsMax).optional(),
    }),
    ({ batches }, { tenant }, query) => batches.incidentGroups(tenant, query),
  ),
};
