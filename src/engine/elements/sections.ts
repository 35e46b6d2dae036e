// Atomic sections. A token asks for its locks one by one in sorted order, so no two can wait for each other.
import type { LockSetting } from '../../model/index.js';
import { LIMITS, type Value } from '../../protocol/index.js';
import { TokenContext } from '../expressions.js';
import { Fault } from '../fault.js';
import type { Run } from '../run.js';
import type { Section, Token } from '../state.js';
import { openTriggers, toCorrelationKey } from './catch-events.js';

function toKeys(value: Value): string[] | undefined {
  const keys = (Array.isArray(value) ? value : [value]).map(toCorrelationKey);
  return keys.length <= LIMITS.lockKeysMax && keys.every((key) => key !== undefined) ? keys : undefined;
}

function locksOf(context: TokenContext, { name, key }: LockSetting): string[] {
  const prefix = name.replace(/[%/]/g, encodeURIComponent);
  if (!key) return [prefix];
  const expected = `a short string, a number, or a list of at most ${LIMITS.lockKeysMax} of those`;
  const keys = key.expression
    ? context.expect(key.expression, `the key of the lock '${name}'`, expected, toKeys)
    : [key.value];
  return keys.map((text) => `${prefix}/${text}`);
}

function askForNext(run: Run, token: Token): void {
  const { locks, heldCount } = token.section as Section;
  const { instance } = run;
  run.send({
    kind: 'acquire',
    tenant: token.definition.tenant,
    correlationKey: locks[heldCount] as string,
    key: instance.keyOf(token.id),
    processInstanceKey: instance.keyOf(token.process.id),
  });
}

export function awaitedLockOf({ section }: Token): string | undefined {
  return section?.locks[section.heldCount];
}

/** The token itself, or the nearest around it, that is a section. */
export function sectionAround(token: Token | undefined): Token | undefined {
  while (token && !token.section) token = token.parent;
  return token;
}

/** Makes a new compensation handler take the locks under which its activity ran, unless it names its own. */
export function inheritLocks(run: Run, handler: Token, locks: readonly string[] | undefined): void {
  if (!locks || handler.element.locks || sectionAround(handler)) return;
  run.emit({ type: 'LocksRequested', token: handler.id, locks: [...locks] });
  askForNext(run, handler);
}

/** Says whether the token holds its locks, itself or through a section around it. */
export function enterSection(run: Run, token: Token, settings: readonly LockSetting[]): boolean {
  if (token.section) return awaitedLockOf(token) === undefined;
  const context = new TokenContext(run, token);
  const locks = [...new Set(settings.flatMap((setting) => locksOf(context, setting)))].sort();
  const around = sectionAround(token.parent);
  const other = locks.find((lock) => !around?.section?.locks.includes(lock));
  if (other === undefined) return true;
  if (around) {
    throw new Fault(
      'UNKNOWN',
      `At '${token.element.id}', the lock '${other}' cannot be taken inside the section '${around.element.id}', which does not hold it`,
    );
  }
  // Open already, so that a timer can limit the wait.
  openTriggers(run, token, token.element.catches?.filter(({ type }) => type === 'BOUNDARY_EVENT') ?? []);
  run.emit({ type: 'LocksRequested', token: token.id, locks });
  askForNext(run, token);
  return false;
}

export function takeGrant(run: Run, token: Token): void {
  if (token.state !== 'active' || awaitedLockOf(token) === undefined) return;
  run.emit({ type: 'LockGranted', token: token.id });
  if (awaitedLockOf(token) === undefined) run.schedule(token, 'enter');
  else askForNext(run, token);
}
