import type { z } from 'zod';
import {
  type InputOf,
  type OperationName,
  type OutputOf,
  type Principal,
  TidemillError,
} from '../../protocol/index.js';
import type { RequestId } from '../../runtime/index.js';
import { ACCESS_OPERATIONS } from './access.js';
import { ORGANISATION_OPERATIONS } from './organisation.js';
import { INBOX_OPERATIONS } from './inbox.js';
import { AGENT_OPERATIONS } from './agents.js';
import { SOURCE_OPERATIONS } from './sources.js';
import { BILLING_OPERATIONS } from './billing.js';
import { ALERT_OPERATIONS } from './alerts.js';
import { BATCH_OPERATIONS } from './batches.js';
import { CHECK_OPERATIONS } from './checks.js';
import { DEBUG_OPERATIONS } from './debugging.js';
import { DECISION_OPERATIONS } from './decisions.js';
import { DEFINITION_OPERATIONS } from './definitions.js';
import { EVENT_OPERATIONS } from './events.js';
import { INCIDENT_OPERATIONS } from './incidents.js';
import { INSTANCE_OPERATIONS } from './instances.js';
import { JOB_OPERATIONS } from './jobs.js';
import type { OperationTable, Services } from './operation.js';
import { REPAIR_OPERATIONS } from './repairs.js';
import { USER_TASK_OPERATIONS } from './user-tasks.js';
import { VARIABLE_OPERATIONS } from './variables.js';
import { VERSION_OPERATIONS } from './versions.js';

const OPERATIONS: OperationTable<OperationName> = {
  ...DEFINITION_OPERATIONS,
  ...DECISION_OPERATIONS,
  ...EVENT_OPERATIONS,
  ...USER_TASK_OPERATIONS,
  ...INSTANCE_OPERATIONS,
  ...JOB_OPERATIONS,
  ...VARIABLE_OPERATIONS,
  ...INCIDENT_OPERATIONS,
  ...CHECK_OPERATIONS,
  ...DEBUG_OPERATIONS,
  ...VERSION_OPERATIONS,
  ...REPAIR_OPERATIONS,
  ...BATCH_OPERATIONS,
  ...ALERT_OPERATIONS,
  ...BILLING_OPERATIONS,
  ...SOURCE_OPERATIONS,
  ...AGENT_OPERATIONS,
  ...INBOX_OPERATIONS,
  ...ORGANISATION_OPERATIONS,
  ...ACCESS_OPERATIONS,
};

export function inputSchemaOf(name: OperationName): z.ZodType | undefined {
  return OPERATIONS[name].schema?.();
}

/** For a caller that knows which operation it wants. The input is checked all the same. */
export function callOperation<Name extends OperationName>(
  services: Services,
  principal: Principal,
  name: Name,
  input: { [Field in keyof InputOf<Name>]: unknown },
): Promise<OutputOf<Name>> {
  return OPERATIONS[name](services, principal, input);
}

/** For a name and an input that came over the wire. */
export async function runOperation(
  services: Services,
  principal: Principal,
  name: string,
  input: unknown,
  requestId: RequestId,
): Promise<unknown> {
  if (!Object.hasOwn(OPERATIONS, name)) {
    throw new TidemillError('INVALID_ARGUMENT', `This server has no operation '${name.slice(0, 100)}'`);
  }
  return OPERATIONS[name as OperationName](services, principal, input, requestId);
}
