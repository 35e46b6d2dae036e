// Undoing completed activities. Handlers run together, latest activity first, inside the event that asked.
import type { Element } from '../../model/index.js';
import type { Run } from '../run.js';
import type { Compensable, Rollback, Token } from '../state.js';
import { activate } from '../tokens.js';
import { tokensOf } from '../tree.js';
import { inheritLocks } from './sections.js';

function undo(run: Run, within: Token, list: readonly Compensable[], around?: readonly string[]): void {
  for (const { element, inner = [], locks = around } of list.toReversed()) {
    const handler = (within.definition.process.elements[element] as Element).compensationHandler;
    const token = handler && activate(run, within, handler);
    if (token) inheritLocks(run, token, locks);
    // An event sub-process decides for itself what becomes of the activities inside its sub-process.
    if (token && handler.type === 'EVENT_SUB_PROCESS')
      run.emit({ type: 'CompensablesSet', token: token.id, list: [...inner] });
    else undo(run, within, inner, locks);
  }
}

/** Starts the handlers, each once, as children of `within`. */
export function compensate(run: Run, thrower: Token, within: Token): void {
  const scope = thrower.parent as Token;
  const { target } = thrower.element;
  const isHandler = scope.element.start?.trigger?.kind === 'compensation';
  // From an event sub-process, the scope that it belongs to is in reach too.
  const scopes =
    scope.element.type === 'EVENT_SUB_PROCESS' && !isHandler ? [scope, scope.parent as Token] : [scope];
  for (const { id, compensables = [] } of scopes) {
    const isChosen = ({ element }: Compensable): boolean => !target || element === target.index;
    const chosen = compensables.filter(isChosen);
    if (chosen.length === 0) continue;
    run.emit({ type: 'CompensablesSet', token: id, list: compensables.filter((entry) => !isChosen(entry)) });
    undo(run, within, chosen);
  }
}

/** A rollback's handlers run one after another. Then the tokens that it put back go on. */
export function continueRollback(
  run: Run,
  process: Token,
  { undos, startedCount, handler = -1 }: Rollback,
): void {
  if (run.instance.items.has(handler)) return;
  const next = undos[startedCount];
  if (!next) {
    run.emit({ type: 'RollbackEnded', token: process.id });
    for (const { held, parent } of tokensOf(process)) if (held && parent) run.schedule(parent, 'settle');
    return;
  }
  const activity = process.definition.process.elements[next.element] as Element;
  const token = activate(run, process, activity.compensationHandler as Element);
  const { id } = token;
  run.emit({ type: 'UndoBegan', token: id });
  // A section of this process may be waiting for the rollback, and would never let go.
  if (!tokensOf(process).some(({ section }) => section)) inheritLocks(run, token, next.locks);
  if (next.inner) run.emit({ type: 'CompensablesSet', token: id, list: [...next.inner] });
}
