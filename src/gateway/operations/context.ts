import type { Context } from '../../feel/index.js';
import type { Variables } from '../../protocol/index.js';
import type { Clock } from '../../runtime/index.js';

/** For an expression that is evaluated outside any instance. */
export function contextOf(variables: Variables, clock: Clock): Context {
  return {
    lookup: (name) => (Object.hasOwn(variables, name) ? variables[name] : undefined),
    now: clock.now(),
    random: Math.random,
  };
}
