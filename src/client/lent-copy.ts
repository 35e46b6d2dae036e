import { copyValue, type Value, type Variables } from '../protocol/index.js';

/** Gives a job its own copy of a shared value, but only if it looks: most iterations never read the whole list. */
export function lendCopy(variables: Variables, name: string, shared: Value): void {
  let own: { value: Value } | undefined;
  Object.defineProperty(variables, name, {
    enumerable: true,
    configurable: true,
    get: () => (own ??= { value: copyValue(shared) }).value,
    set: (value: Value) => (own = { value }),
  });
}
