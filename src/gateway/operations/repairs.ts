import { z } from 'zod';
import { LIMITS, type Repair, type RepairOperations, toVariables } from '../../protocol/index.js';
import { AUDIT } from '../../search/index.js';
import { BY_KEY, KEY, NAME, VARIABLES } from './input.js';
import { done, operation, type OperationTable, searching } from './operation.js';

const MAPPINGS_MAX = 10_000;

const listOf = <T extends z.ZodType>(item: T): z.ZodOptional<z.ZodArray<T>> =>
  z.array(item).max(LIMITS.activationsMax).optional();

export const REASON = z.string().max(LIMITS.reasonLengthMax).optional();
const VALUES = VARIABLES.transform((given) => toVariables(given));
const CHOICE = { elementId: NAME.optional(), elementInstanceKey: KEY.optional() };
const ONE_CHOICE = [
  (choice: { elementId?: string | undefined; elementInstanceKey?: string | undefined }) =>
    (choice.elementId === undefined) !== (choice.elementInstanceKey === undefined),
  'give either elementId or elementInstanceKey',
] as const;

const MAPPINGS = z.array(z.strictObject({ sourceElementId: NAME, targetElementId: NAME })).max(MAPPINGS_MAX);
export const MIGRATION_PLAN = z.strictObject({
  targetProcessDefinitionKey: KEY,
  mappingInstructions: MAPPINGS,
});

const variableInstructions = listOf(z.strictObject({ variables: VALUES, scopeId: z.string().optional() }));
export const MODIFICATION = z.strictObject({
  activateInstructions: listOf(
    z.strictObject({ elementId: NAME, variableInstructions, ancestorElementInstanceKey: KEY.optional() }),
  ),
  moveInstructions: listOf(
    z.strictObject({
      sourceElementInstruction: z.discriminatedUnion('sourceType', [
        z.strictObject({ sourceType: z.literal('byId'), sourceElementId: NAME }),
        z.strictObject({ sourceType: z.literal('byKey'), sourceElementInstanceKey: KEY }),
      ]),
      targetElementId: NAME,
      ancestorScopeInstruction: z
        .discriminatedUnion('ancestorScopeType', [
          z.strictObject({ ancestorScopeType: z.literal('direct'), ancestorElementInstanceKey: KEY }),
          z.strictObject({ ancestorScopeType: z.enum(['inferred', 'sourceParent']) }),
        ])
        .optional(),
      variableInstructions,
    }),
  ),
  terminateInstructions: listOf(z.strictObject(CHOICE).refine(...ONE_CHOICE)),
});

const INSERTION = z.strictObject({
  after: NAME,
  id: NAME,
  name: NAME.optional(),
  jobType: NAME.optional(),
  assignee: NAME.optional(),
  candidateGroups: listOf(NAME),
});

export const REPAIR = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.enum(['suspend', 'resume', 'terminate']) }),
  z.strictObject({ kind: z.literal('retry'), cause: NAME.optional() }),
  z.strictObject({ kind: z.literal('setVariables'), variables: VALUES }),
  z.strictObject({ kind: z.literal('skip'), ...CHOICE, variables: VALUES.optional() }).refine(...ONE_CHOICE),
  z.strictObject({ kind: z.literal('rollback'), ...CHOICE }).refine(...ONE_CHOICE),
  MODIFICATION.extend({ kind: z.literal('modify') }),
  MIGRATION_PLAN.extend({ kind: z.literal('migrate') }),
  z
    .strictObject({
      kind: z.literal('change'),
      xml: z.string().optional(),
      insert: INSERTION.optional(),
      mappingInstructions: MAPPINGS.optional(),
    })
    .refine(({ xml, insert }) => (xml === undefined) !== (insert === undefined), 'give either xml or insert'),
]) as z.ZodType<Repair>;

const PAUSE = z.strictObject({ kind: z.enum(['process', 'jobType']), name: NAME });

export const REPAIR_OPERATIONS: OperationTable<keyof RepairOperations | 'searchAudit'> = {
  repairInstance: operation(
    BY_KEY.extend({ repair: REPAIR, reason: REASON }),
    ({ repairs }, principal, { key, repair, reason }, requestId) =>
      done(repairs.apply(principal, key, repair, { reason, requestId })),
  ),
  proposeMigration: operation(
    z.strictObject({ sourceProcessDefinitionKey: KEY, targetProcessDefinitionKey: KEY }),
    ({ repairs }, { tenant }, keys) =>
      repairs.propose(tenant, keys.sourceProcessDefinitionKey, keys.targetProcessDefinitionKey),
  ),
  tryMigration: operation(
    MIGRATION_PLAN.extend({ key: KEY, mappingInstructions: MAPPINGS.optional() }),
    ({ repairs }, { tenant }, { key, ...plan }) => repairs.tryMigration(tenant, key, plan),
  ),
  pause: operation(PAUSE.extend({ reason: REASON }), ({ pauses }, principal, { kind, name, reason }) =>
    done(pauses.begin(principal, kind, name, reason)),
  ),
  unpause: operation(PAUSE, ({ pauses }, principal, { kind, name }) =>
    done(pauses.end(principal, kind, name)),
  ),
  getPauses: operation(z.strictObject({}), ({ pauses }, { tenant }) => Promise.resolve(pauses.list(tenant))),
  searchAudit: searching(AUDIT),
};
