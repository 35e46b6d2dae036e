import type { Draft } from './draft.js';
import { hasEnded } from './records.js';

/** The cycles that are reached from `starts`, where each name leads to at most one other. Visits a name once. */
function cyclesFrom(starts: Iterable<string>, next: (id: string) => string | null | undefined): string[][] {
  const seen = new Set<string>();
  const cycles: string[][] = [];
  for (const start of starts) {
    const path: string[] = [];
    let id: string | null | undefined = start;
    for (; typeof id === 'string' && !seen.has(id); id = next(id)) {
      seen.add(id);
      path.push(id);
    }
    const entry = typeof id === 'string' ? path.indexOf(id) : -1;
    if (entry >= 0) cycles.push(path.slice(entry));
  }
  return cycles;
}

export function unitCycles(draft: Draft): string[][] {
  return cyclesFrom(draft.changed.unit.keys(), (id) => draft.find('unit', id)?.parent);
}

/** Of managers as they turn out, whether named or given by the tree. */
export function managerCycles(draft: Draft): string[][] {
  // A new cycle passes through someone who has changed, or through a head.
  const heads = draft.reachesOthers() ? [...draft.heads().values()].flat() : [];
  return cyclesFrom([...draft.changed.user.keys(), ...heads], (id) => draft.managerOf(draft.get('user', id)));
}

/** Two people may stand in for each other, as long as they are not away together. */
export function deputyCycles(draft: Draft): string[][] {
  const cycles = cyclesFrom(draft.changed.user.keys(), (id) => {
    const user = draft.find('user', id);
    return user?.leave && !user.isWrittenOff && !hasEnded(user.leave, draft.now) ? user.leave.deputy : null;
  });
  return cycles.filter((cycle) => {
    let [from, until] = [-Infinity, Infinity];
    for (const id of cycle) {
      const { leave } = draft.get('user', id);
      from = Math.max(from, leave?.from ?? -Infinity);
      until = Math.min(until, leave?.until ?? Infinity);
    }
    return from < until;
  });
}
