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

export class LockRule {
  /** For the root of a process, each lock that it or a process that it calls asks for, and an element that does. */
  private readonly wanted = new Map<Element, Map<string, Element>>();

  constructor(private readonly find: FindProcess) {}

  private wantedIn(root: Element): Map<string, Element> {
    let locks = this.wanted.get(root);
    if (!locks) {
      const elements = [...closure([root], (other) => [...other.children, ...calledBy(other, this.find)])];
      locks = new Map(
        elements.flatMap((element) => element.locks?.map((lock) => [describe(lock), element] as const) ?? []),
      );
      this.wanted.set(root, locks);
    }
    return locks;
  }

  check(section: Element): Finding[] {
    if (!section.locks || isInSection(section)) return [];
    const held = new Set(section.locks.map(describe));
    const rule = `inside the section '${section.id}', which does not hold it. A section takes all its locks on entry`;
    return [...closure([section], ({ children }) => children)].flatMap((element) => {
      const own = element.locks?.map(describe).find((lock) => !held.has(lock));
      if (own) return [errorAt(element, 'nested-lock', `'${element.id}' asks for the lock ${own} ${rule}`)];
      const [root] = calledBy(element, this.find);
      for (const [lock, { id }] of root ? this.wantedIn(root) : []) {
        if (held.has(lock)) continue;
        const message = `'${element.id}' calls a process in which '${id}' asks for the lock ${lock} ${rule}`;
        return [errorAt(element, 'nested-lock', message)];
      }
      return [];
    });
  }
}
