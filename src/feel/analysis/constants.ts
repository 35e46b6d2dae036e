import type { Value } from '../../protocol/index.js';
import { FeelError } from '../error.js';
import type { Expression } from '../expression.js';
import { toValue } from '../storing.js';

/** Without these, the work of an expression is in proportion to its length. */
const REPETITION = /\b(for|some|every|function)\b/;

/** Its value, unless that depends on the time, on chance or on a variable other than those given. */
export function constantOf(expression: Expression, given?: ReadonlyMap<string, Value>): Value | undefined {
  if (expression.names.some((name) => !given?.has(name)) || REPETITION.test(expression.source))
    return undefined;
  let outsideReads = 0;
  const readOutside = (): number => {
    outsideReads++;
    return 0;
  };
  try {
    const value = expression.evaluate({
      lookup: (name) => given?.get(name),
      get now() {
        return readOutside();
      },
      random: readOutside,
    });
    return outsideReads > 0 ? undefined : toValue(value);
  } catch (error) {
    if (error instanceof FeelError) return undefined;
    throw error;
  }
}
