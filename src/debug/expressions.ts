// The FEEL that a user types: watches and the conditions of breakpoints. It reads, and changes nothing.
import { type Token, visibleVariables } from '../engine/index.js';
import { compileExpression, type Context, type Expression, FeelError, toValue } from '../feel/index.js';
import { excerpt } from '../model/index.js';
import { TidemillError, type Watch } from '../protocol/index.js';

/** Takes a leading `=` too, as a model would have it. */
export function compile(text: string): Expression {
  try {
    return compileExpression(text.trim().replace(/^=\s*/, ''));
  } catch (error) {
    if (!(error instanceof FeelError)) throw error;
    throw new TidemillError('INVALID_ARGUMENT', `'${excerpt(text)}' is not FEEL: ${error.message}`);
  }
}

export function evaluate(expression: Expression, token: Token, now: number): Watch & { failed: boolean } {
  const context: Context = {
    lookup(name) {
      const found = visibleVariables(token, [name]);
      return Object.hasOwn(found, name) ? found[name] : undefined;
    },
    now,
    // Not the sandbox's numbers: looking must not change what the model draws.
    random: Math.random,
  };
  const { source } = expression;
  try {
    const value = toValue(expression.evaluate(context));
    const problem = value === null ? expression.explain(context).join('; ') : '';
    return { expression: source, value, problem: problem || null, failed: false };
  } catch (error) {
    if (!(error instanceof FeelError)) throw error;
    return { expression: source, value: null, problem: error.message, failed: true };
  }
}

export function watch(expression: Expression, token: Token, now: number): Watch {
  const { value, problem } = evaluate(expression, token, now);
  return { expression: expression.source, value, problem };
}
