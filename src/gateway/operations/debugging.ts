import { z } from 'zod';
import { DEBUG_LIMITS } from '../../debug/index.js';
import {
  type DebugCommand,
  type DebugOperations,
  LIMITS,
  type Principal,
  toVariables,
} from '../../protocol/index.js';
import { servingCatalog } from './definitions.js';
import { KEY, NAME, VARIABLES } from './input.js';
import { ACTIVATIONS, toActivations } from './instances.js';
import { JOB_TIMEOUT_MS, parseJobDecision } from './jobs.js';
import { type Operation, operation, type OperationTable, type Services } from './operation.js';
import { forbidden } from './rule.js';

const { settingsMax, expressionLengthMax, findingStepsMax, waitMsMax } = DEBUG_LIMITS;

const BY_ID = z.strictObject({ id: NAME });
const EXPRESSION = z.string().min(1).max(expressionLengthMax);
const MESSAGE = z.string().max(LIMITS.errorMessageLengthMax).optional();
const at = NAME.optional();
const variables = VARIABLES.transform((given) => toVariables(given)).optional();

const SETTINGS = {
  breakpoints: z
    .array(z.strictObject({ elementId: NAME, processId: NAME.optional(), condition: EXPRESSION.optional() }))
    .max(settingsMax)
    .optional(),
  watches: z.array(EXPRESSION).max(settingsMax).optional(),
  mocks: z
    .array(
      z
        .strictObject({ jobType: NAME, variables, errorCode: NAME.optional(), failure: MESSAGE })
        .refine(
          (mock) => mock.errorCode === undefined || mock.failure === undefined,
          'give errorCode or failure, not both',
        ),
    )
    .max(settingsMax)
    .optional(),
};

const CONTENT = z
  .unknown()
  .refine((content) => typeof content === 'string' || content instanceof Uint8Array, 'expected text or bytes')
  .meta({ type: 'string' }) as z.ZodType<string | Uint8Array>;

const FINDING_STEP = z.strictObject({
  action: z.enum(['start', 'complete', 'choose', 'fire']),
  elementId: NAME,
  flowIds: z.array(NAME).max(LIMITS.activationsMax).exactOptional(),
});

const given = (...values: unknown[]): number => values.filter((value) => value !== undefined).length;

const SOURCE = z
  .strictObject({
    resources: z
      .array(z.object({ name: NAME, content: CONTENT }))
      .max(LIMITS.filesPerDeploymentMax)
      .optional(),
    processId: NAME.optional(),
    version: z.int32().min(1).optional(),
    processDefinitionKey: KEY.optional(),
    instanceKey: KEY.optional(),
    variables,
    startEventId: NAME.optional(),
    steps: z.array(FINDING_STEP).max(findingStepsMax).optional(),
    now: NAME.optional(),
    ...SETTINGS,
  })
  .refine((source) => {
    const count = given(source.processId, source.processDefinitionKey, source.instanceKey);
    return count === 1 || (count === 0 && source.resources);
  }, 'give one of processId, processDefinitionKey and instanceKey, or just resources')
  .refine((source) => source.version === undefined || source.processId, 'version needs processId')
  .refine(
    (source) =>
      source.instanceKey === undefined || given(source.variables, source.startEventId, source.steps) === 0,
    'a copy has started already, so it takes no variables, startEventId or steps',
  );

const COMMAND = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('run') }),
  z.strictObject({ kind: z.literal('pause') }),
  z.strictObject({ kind: z.literal('step'), at }),
  z.strictObject({ kind: z.enum(['back', 'replay']), count: z.int().min(1).optional() }),
  z.strictObject({ kind: z.literal('configure'), ...SETTINGS }),
  z.strictObject({ kind: z.enum(['skip', 'completeUserTask', 'resolveIncident']), at, variables }),
  z.strictObject({ kind: z.literal('setVariables'), at, variables, local: z.boolean().optional() }),
  z.strictObject({
    kind: z.literal('completeJob'),
    at,
    variables,
    decision: z.unknown().transform(parseJobDecision).optional(),
  }),
  z.strictObject({
    kind: z.literal('failJob'),
    at,
    variables,
    message: MESSAGE,
    retries: z.int32().min(0).optional(),
    backoffMs: JOB_TIMEOUT_MS.optional(),
  }),
  z.strictObject({ kind: z.literal('throwError'), at, variables, code: NAME, message: MESSAGE }),
  z.strictObject({
    kind: z.literal('sendMessage'),
    name: NAME,
    correlationKey: NAME.or(z.literal('')).optional(),
    variables,
  }),
  z.strictObject({ kind: z.literal('sendSignal'), name: NAME, variables }),
  z.strictObject({ kind: z.literal('fireEvent'), eventId: NAME, at, variables }),
  z.strictObject({ kind: z.literal('activate'), at, elements: ACTIVATIONS.min(1).transform(toActivations) }),
  z.strictObject({ kind: z.literal('advanceClock'), by: z.union([JOB_TIMEOUT_MS, NAME]).optional() }),
]) satisfies z.ZodType<DebugCommand>;

/** A copy shows all of its instance, from the outermost process down. */
async function checkMayCopy({ access, search }: Services, principal: Principal, key: string): Promise<void> {
  if (access.can(principal, 'instances.read')) return;
  const root = (await search.replay(principal.tenant, key))?.instance.root;
  if (!root || !access.can(principal, 'instances.read', root.definition.process.id))
    throw forbidden('instances.read', 'the instance that is copied');
}

/** The caller may have lost the right to a copy since it was made, or come with a narrower token. */
function onSession<Input extends { id: string }, Output>(
  schema: z.ZodType<Input>,
  run: Operation<Output, Input>,
): Operation<Output> {
  return operation(schema, (services, principal, input, requestId) => {
    const { copyOf, processId } = services.debuggers.get(principal, input.id).summary;
    if (copyOf !== null && !services.access.can(principal, 'instances.read', processId))
      throw forbidden('instances.read', 'the instance that is copied');
    return run(services, principal, input, requestId);
  });
}

export const DEBUG_OPERATIONS: OperationTable<keyof DebugOperations> = {
  openDebugSession: operation(SOURCE, async (services, principal, source, requestId) => {
    servingCatalog(services);
    if (source.instanceKey !== undefined) await checkMayCopy(services, principal, source.instanceKey);
    return services.debuggers.open(principal, source, services.logger, requestId);
  }),
  commandDebugSession: onSession(
    BY_ID.extend({ command: COMMAND, waitMs: z.int().min(0).max(waitMsMax).default(waitMsMax) }),
    ({ debuggers }, principal, { id, command, waitMs }, requestId) =>
      debuggers.command(principal, id, command, waitMs, requestId),
  ),
  getDebugSession: onSession(BY_ID, ({ debuggers }, principal, { id }) =>
    Promise.resolve(debuggers.get(principal, id).view()),
  ),
  getDebugSessions: operation(z.strictObject({}), ({ debuggers }, principal) =>
    Promise.resolve(debuggers.list(principal)),
  ),
  getDebugHistory: onSession(BY_ID, ({ debuggers }, principal, { id }) =>
    Promise.resolve(debuggers.get(principal, id).history()),
  ),
  getDebugXml: operation(
    BY_ID.extend({ processId: NAME.optional() }),
    ({ debuggers }, principal, { id, processId }) => debuggers.xmlOf(principal, id, processId),
  ),
  evaluateInDebugSession: onSession(
    BY_ID.extend({ expression: EXPRESSION, at }),
    ({ debuggers }, principal, input) =>
      Promise.resolve(debuggers.get(principal, input.id).evaluate(input.expression, input.at)),
  ),
  closeDebugSession: operation(BY_ID, ({ debuggers }, principal, { id }) => {
    debuggers.end(principal, id);
    return Promise.resolve(null);
  }),
};
