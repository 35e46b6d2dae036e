// The frame of every repair. One is checked first, by a function that throws or gives the work to do.
import type { Element, Process } from '../../model/index.js';
import { type ElementChoice, parseKey, TidemillError } from '../../protocol/index.js';
import { batchMarkOf } from '../appliers/control.js';
import { awaitedLockOf } from '../elements/sections.js';
import { proceed } from '../lifecycle.js';
import type { Run } from '../run.js';
import { type Instance, type OperationRecord, type Retry, Token } from '../state.js';
import { tokensOf } from '../tree.js';

/** It may still throw, as for an expression that fails. The host then takes back its events. */
export type Work = () => void;

export const cannot = (message: string): TidemillError => new TidemillError('INVALID_STATE', message);
export const invalid = (message: string): TidemillError => new TidemillError('INVALID_ARGUMENT', message);

export function operate(run: Run, token: Token, record: OperationRecord, work: Work): undefined {
  const { username, action, details, batch, request } = record;
  run.emit({ type: 'Operated', token: token.id, username, action, details, batch, request });
  work();
  proceed(run);
  return undefined;
}

export function wasOperated(instance: Instance, key: string, { batch, request }: OperationRecord): boolean {
  if (batch !== undefined)
    return instance.batches?.includes(batchMarkOf(batch, idOfKey(instance, key))) === true;
  return request !== undefined && instance.requests?.includes(request) === true;
}

export function idOfKey(instance: Instance, key: string): number | undefined {
  const { block = 0, offset = 0 } = parseKey(key) ?? {};
  return instance.idOf(block, offset);
}

const ELEMENTS_BY_ID = new WeakMap<Process, Map<string, Element>>();

/** For an activity that is repeated, the body of its loop. */
export function findElement(process: Process, id: string): Element | undefined {
  let byId = ELEMENTS_BY_ID.get(process);
  if (!byId)
    ELEMENTS_BY_ID.set(
      process,
      (byId = new Map(process.elements.toReversed().map((element) => [element.id, element]))),
    );
  return byId.get(id);
}

export function elementWith({ definition }: Token, id: string): Element {
  const element = findElement(definition.process, id);
  if (!element)
    throw invalid(`Version ${definition.version} of '${definition.process.id}' has no element '${id}'`);
  return element;
}

export function tokenWith({ instance }: Run, process: Token, key: string): Token {
  const token = instance.items.get(idOfKey(instance, key) ?? -1);
  if (token instanceof Token && token.process === process && token.state === 'active') return token;
  throw invalid(`${key} is no active element instance of process instance ${instance.keyOf(process.id)}`);
}

/** By id, a loop's body and its iterations too. */
export function chosenTokens(
  run: Run,
  process: Token,
  { elementId = '', elementInstanceKey }: ElementChoice,
): Token[] {
  if (elementInstanceKey !== undefined) return [tokenWith(run, process, elementInstanceKey)];
  const { id } = elementWith(process, elementId);
  return tokensOf(process).filter(({ element, state }) => element.id === id && state === 'active');
}

function awaitsStep({ held, incident, parked = [] }: Token, steps: readonly (Retry | undefined)[]): boolean {
  return [held, incident?.retry, ...parked].some((step) => steps.includes(step));
}

function awaitsListener({ job, element }: Token, event: 'start' | 'end'): boolean {
  return element.listeners?.[job?.listener ?? -1]?.event === event;
}

/** Whether it has its locks, its input mappings and its declared variables. */
export function hasEntered(token: Token): boolean {
  return !awaitsStep(token, ['enter']) && awaitedLockOf(token) === undefined;
}

/** Whether its catch events have closed, and only its end listeners and its flows are left. */
export function isLeaving(token: Token): boolean {
  return awaitsStep(token, ['finish']) || awaitsListener(token, 'end');
}

/** Whether it is between `begin` and `leave`, when its catch events are open. */
export function isUnderWay(token: Token): boolean {
  return (
    hasEntered(token) && !awaitsStep(token, ['begin']) && !awaitsListener(token, 'start') && !isLeaving(token)
  );
}

/** Rearranging a process needs it to be in no passing state. */
export function checkSteady(process: Token, action: string): void {
  if (process.rollback) throw cannot(`It cannot be ${action} while a rollback's compensation runs`);
  const ending = tokensOf(process).find(({ state }) => state === 'terminating');
  if (ending)
    throw cannot(
      `It cannot be ${action} while '${ending.element.id}' waits for the listeners of a cancelled user task`,
    );
}

export function checkIsProcess({ instance }: Run, token: Token): void {
  const key = instance.keyOf(token.id);
  if (token.process !== token)
    throw new TidemillError('NOT_FOUND', `${key} is not the key of a process instance`);
  if (token.state === 'terminating')
    throw new TidemillError('INVALID_STATE', `Process instance ${key} is being cancelled already`);
}
