// Events of locks, suspensions, repairs and who started an instance.
import type { Value } from '../../protocol/index.js';
import type { Event } from '../events.js';
import type { DefinitionLookup } from '../resources.js';
import { localVariables } from '../scopes.js';
import {
  type Instance,
  Operation,
  type Rollback,
  type Section,
  type Subject,
  SUSPENSION,
  type Token,
  type Undo,
} from '../state.js';
import { find, findToken, markRequest, putVariable } from './items.js';
import { migrate } from './migration.js';
import { peopleIn } from './user-tasks.js';

const TYPES = [
  'LocksRequested',
  'LockGranted',
  'StarterNamed',
  'Operated',
  'RepairMade',
  'RowChanged',
  'ProcessSuspended',
  'ProcessResumed',
  'StepParked',
  'StepsReleased',
  'ProcessMigrated',
  'RollbackBegan',
  'UndoBegan',
  'RollbackEnded',
  'VariablesRemoved',
  'ScopeRestored',
] as const;
const TYPE_SET: ReadonlySet<string> = new Set(TYPES);

type ControlEvent = Extract<Event, { type: (typeof TYPES)[number] }>;

export function isControl(event: Event): event is ControlEvent {
  return TYPE_SET.has(event.type);
}

/** With the token, since a batch may reach several processes of one instance. */
export const batchMarkOf = (batch: string, tokenId: number | undefined): string =>
  tokenId === 0 ? batch : `${batch}/${String(tokenId)}`;

function setSuspension(instance: Instance, process: Token, bits: number): void {
  instance.suspendedCount += Math.sign(bits) - Math.sign(process.suspension);
  process.suspension = bits;
}

function beginUndo(instance: Instance, handler: Token): void {
  const rollback = handler.process.rollback as Rollback;
  const { values } = rollback.undos[rollback.startedCount++] as Undo;
  rollback.handler = handler.id;
  handler.outer = undefined;
  for (const [name, value] of Object.entries<Value>({ ...rollback.variables, ...values }))
    putVariable(instance, handler, name, value);
}

export function applyControl(
  instance: Instance,
  event: ControlEvent,
  definitions: DefinitionLookup,
): Subject {
  if (event.type === 'RowChanged') return find(instance, event.item);
  const token = findToken(instance, 'token' in event ? event.token : event.scope);
  switch (event.type) {
    case 'LocksRequested':
      token.section = { locks: event.locks, heldCount: 0 };
      break;
    case 'LockGranted':
      (token.section as Section).heldCount++;
      break;
    case 'StarterNamed':
      peopleIn(instance).starter = event.username;
      break;
    case 'Operated':
      if (event.batch !== undefined) (instance.batches ??= []).push(batchMarkOf(event.batch, token.id));
      markRequest(instance, event.request);
      return new Operation(instance.nextId++, token, instance.time, event);
    case 'RepairMade':
      break;
    case 'ProcessSuspended':
      setSuspension(instance, token, token.suspension | SUSPENSION[event.cause]);
      break;
    case 'ProcessResumed':
      setSuspension(instance, token, token.suspension & ~SUSPENSION[event.cause]);
      break;
    case 'StepParked':
      (token.parked ??= []).push(event.step);
      break;
    case 'StepsReleased':
      token.parked = undefined;
      break;
    case 'ProcessMigrated':
      migrate(instance, token, event, definitions.get(event.definition));
      break;
    case 'RollbackBegan':
      token.rollback = {
        undos: event.undos,
        variables: localVariables(token),
        startedCount: 0,
        handler: undefined,
      };
      break;
    case 'UndoBegan':
      beginUndo(instance, token);
      break;
    case 'RollbackEnded':
      token.rollback = undefined;
      break;
    case 'VariablesRemoved':
      for (const name of event.names) token.variables?.delete(name);
      break;
    case 'ScopeRestored':
      token.joins = event.joins.length > 0 ? new Map(event.joins) : undefined;
      token.compensables = event.compensables.length > 0 ? [...event.compensables] : undefined;
      token.interrupted = event.interrupted;
      break;
  }
  return token;
}
