// Telling FEEL's contexts and functions from other values, and making and calling functions.
import { compileExpression, type Context, type FeelValue, typeNameOf } from '../feel/index.js';

export type Entries = Record<string, FeelValue>;
export type FeelFunction = Extract<FeelValue, { readonly call: (args: FeelValue[]) => FeelValue }>;
type FunctionClass = new (parameters: readonly string[], call: FeelFunction['call']) => FeelFunction;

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

const sampleFunction = formula('function() null');
const callWithoutArguments = formula('x()');
let functionClass: FunctionClass | undefined;

export function makeFunction(parameters: readonly string[], call: FeelFunction['call']): FeelFunction {
  // FEEL calls only instances of its own class, which its index does not export.
  functionClass ??= (sampleFunction(null) as FeelFunction).constructor as FunctionClass;
  return new functionClass(parameters, call);
}

/** Goes through FEEL, because a function written in it must run under an allowance of work. */
export function callFunction(callee: FeelFunction, args: FeelValue[]): FeelValue {
  return callWithoutArguments(makeFunction([], () => callee.call(args)));
}
