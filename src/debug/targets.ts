// What a command's `at` means. No element's id begins with a digit, so a key cannot be taken for one.
import { type Instance, type Item, Job, Token } from '../engine/index.js';
import { TidemillError } from '../protocol/index.js';
import { tokenOf } from '../search/index.js';

const NAMED_MAX = 10;

export function listed(names: readonly string[]): string {
  const distinct = [...new Set(names)];
  const shown = distinct.slice(0, NAMED_MAX).map((name) => `'${name}'`);
  return shown.join(', ') + (distinct.length > NAMED_MAX ? ' and others' : '');
}

export function itemsOf<T extends Item>(instance: Instance, type: abstract new (...args: never[]) => T): T[] {
  return [...instance.items.values()].filter((item): item is T => item instanceof type);
}

export const tokensOf = (instance: Instance): Token[] => itemsOf(instance, Token);

/** Of several at one element, the oldest. */
export function choose<T extends Item>(
  instance: Instance,
  candidates: readonly T[],
  noun: string,
  at: string | undefined,
): T {
  const isMeant = (item: T): boolean => {
    const token = tokenOf(item);
    if (at === token.element.id || (item instanceof Job && at === item.type)) return true;
    return at === instance.keyOf(item.id) || at === instance.keyOf(token.id);
  };
  const found = at === undefined ? candidates.length === 1 && candidates[0] : candidates.find(isMeant);
  if (found) return found;
  const places = listed(candidates.map((item) => tokenOf(item).element.id));
  if (candidates.length === 0) throw new TidemillError('NOT_FOUND', `There is no ${noun}`);
  if (at === undefined)
    throw new TidemillError('INVALID_ARGUMENT', `Say which ${noun}: there is one at ${places}`);
  throw new TidemillError('NOT_FOUND', `There is no ${noun} at '${at}', only at ${places}`);
}
