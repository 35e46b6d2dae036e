// Telling FEEL's contexts and functions from other values, and calling functions.
import { compileExpression, type Context, FeelFunction, type FeelValue, typeNameOf } from '../feel/index.js';

export type Entries = Record<string, FeelValue>;

export const isEntries = (value: FeelValue): value is Entries => typeNameOf(value) === 'context';
export const isFunction = (value: FeelValue): value is FeelFunction => typeNameOf(value) === 'function';

/** For messages, which name types and never quote values. */
export const describe = (value: FeelValue): string => (value === null ? 'null' : `a ${typeNameOf(value)}`);

/** Applies a FEEL expression of `x` that needs no clock, and compiles it on first use. */
export function formula(source: string): (x: FeelValue) => FeelValue {
  let evaluate: ((context: Context) => FeelValue) | undefined;
  return (x) => {
    if (!evaluate) {
      const expression = compileExpression(source);
      evaluate = (context) => expression.evaluate(context);
    }
    return evaluate({ lookup: () => x, now: 0, random: () => 0 });
  };
}

const callWithoutArguments = formula('x()');

/** Goes through FEEL, because a function written in it must run under an allowance of work. */
export function callFunction(callee: FeelFunction, args: FeelValue[]): FeelValue {
  return callWithoutArguments(new FeelFunction([], () => callee.call(args)));
}
