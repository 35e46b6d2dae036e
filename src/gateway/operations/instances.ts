import { z } from 'zod';
import { type ElementActivation, LIMITS, toVariables } from '../../protocol/index.js';
import { ELEMENT_INSTANCES, INSTANCES } from '../../search/index.js';
import { BY_KEY, NAME, VARIABLES } from './input.js';
import { committed, done, operation, type OperationTable, reading, searching } from './operation.js';

export const ACTIVATIONS = z
  .array(z.strictObject({ elementId: NAME, variables: VARIABLES.optional() }))
  .max(LIMITS.activationsMax);

export function toActivations(list: z.infer<typeof ACTIVATIONS>): ElementActivation[] {
  return list.map(({ elementId, variables }) => ({ elementId, variables: toVariables(variables) }));
}

export const INSTANCE_OPERATIONS: OperationTable<
  | 'getInstance'
  | 'getHistory'
  | 'getWaits'
  | 'getSequenceFlows'
  | 'searchInstances'
  | 'cancelInstance'
  | 'getElementInstance'
  | 'searchElementInstances'
  | 'activateAdHoc'
> = {
  getInstance: reading(INSTANCES),
  searchInstances: searching(INSTANCES),
  getElementInstance: reading(ELEMENT_INSTANCES),
  searchElementInstances: searching(ELEMENT_INSTANCES),
  getHistory: operation(BY_KEY, ({ search }, { tenant }, { key }) => search.history(tenant, key)),
  getWaits: operation(BY_KEY, ({ search }, { tenant }, { key }) => search.waits(tenant, key)),
  getSequenceFlows: operation(BY_KEY, ({ search }, { tenant }, { key }) => search.sequenceFlows(tenant, key)),
  cancelInstance: operation(BY_KEY, ({ repairs }, principal, { key }, requestId) =>
    done(repairs.apply(principal, key, { kind: 'terminate' }, { requestId })),
  ),
  activateAdHoc: operation(
    BY_KEY.extend({ elements: ACTIVATIONS, cancelRemaining: z.boolean().default(false) }),
    ({ ownership }, { tenant }, { key, elements, cancelRemaining }) =>
      committed((reply) =>
        ownership.runtime.activateAdHoc(tenant, key, toActivations(elements), cancelRemaining, reply),
      ),
  ),
};
