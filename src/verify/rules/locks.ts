// A section takes all of its locks on entry. Asking for another inside it could deadlock two instances.
import type { Element, LockSetting, Process } from '../../model/index.js';
import type { Finding } from '../../protocol/index.js';
import { closure } from '../behavior/net.js';
import { errorAt } from '../findings.js';

export type FindProcess = (id: string) => Process | undefined;

function keyTextOf({ key }: LockSetting): string | undefined {
  return key?.expression ? `=${key.expression.source}` : key?.value;
}

function describe(lock: LockSetting): string {
  const key = keyTextOf(lock);
  return `'${lock.name}'${key === undefined ? '' : ` with the key '${key}'`}`;
}

/** An asynchronous call runs beside the section, not in it. */
function calledBy({ behavior }: Element, find: FindProcess): Element[] {
  if (behavior.kind !== 'call' || behavior.call.async || behavior.call.processId.expression) return [];
  const root = find(behavior.call.processId.value)?.root;
  return root ? [root] : [];
}

function isInSection({ scope }: Element): boolean {
  return scope !== undefined && (scope.locks !== undefined || isInSection(scope));
}

export function checkLocks(section: Element, find: FindProcess): Finding[] {
  const { locks } = section;
  if (!locks || isInSection(section)) return [];
  const held = new Set(locks.map(describe));
  const strangers = (elements: Iterable<Element>): [Element, string][] =>
    [...elements].flatMap((element) =>
      (element.locks ?? [])
        .map(describe)
        .flatMap((lock): [Element, string][] => (held.has(lock) ? [] : [[element, lock]])),
    );
  const rule = `inside the section '${section.id}', which does not hold it. A section takes all its locks on entry`;
  return [...closure([section], ({ children }) => children)].flatMap((element) => {
    const called = closure(calledBy(element, find), (other) => [...other.children, ...calledBy(other, find)]);
    return [
      ...strangers([element]).map(([, lock]) => `'${element.id}' asks for the lock ${lock} ${rule}`),
      ...strangers(called).map(
        ([{ id }, lock]) =>
          `'${element.id}' calls a process in which '${id}' asks for the lock ${lock} ${rule}`,
      ),
    ].map((message) => errorAt(element, 'nested-lock', message));
  });
}
