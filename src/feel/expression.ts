import { Compiler } from './compile/compiler.js';
import { compileNode } from './compile/node.js';
import { compileTests } from './compile/tests.js';
import type { Context } from './context.js';
import { FeelError } from './error.js';
import { collectReasons } from './reasons.js';
import { parseExpression, parseUnaryTests } from './syntax/parse.js';
import type { FeelValue } from './values.js';
import { metered } from './work.js';

export interface Expression {
  readonly source: string;
  /** The variables that it may read. A name inside a filter is listed, though it may be an entry of the item. */
  readonly names: readonly string[];
  /** Throws a `FeelError` for a failed `assert()` or a limit. */
  evaluate(context: Context): FeelValue;
  /** Evaluates again, and lists why parts gave null. It names variables and types, and never quotes a value. */
  explain(context: Context): string[];
}

export interface UnaryTests {
  readonly source: string;
  readonly names: readonly string[];
  test(input: FeelValue, context: Context): boolean | null;
}

/** `source` has no leading `=`. Throws a `FeelError` for bad syntax. An unknown function gives null when called. */
export function compileExpression(source: string): Expression {
  const compiler = new Compiler(source, compileNode);
  // Parsing and compiling recurse too, and `metered` reports an exhausted stack as a FeelError.
  const code = metered(() => compiler.compile(parseExpression(source)), null, null);
  return {
    source,
    names: [...compiler.freeNames],
    evaluate: (context) => metered(code, context, null),
    explain: (context) =>
      collectReasons(() => {
        try {
          metered(code, context, null);
        } catch (error) {
          // `evaluate` reports this failure, and the message of an assertion may quote a value.
          if (!(error instanceof FeelError)) throw error;
        }
      }),
  };
}

export function compileUnaryTests(source: string): UnaryTests {
  const { negated, tests } = metered(parseUnaryTests, source, null);
  if (tests.length === 0) return { source, names: [], test: () => true };
  const compiler = new Compiler(source, compileNode);
  const test = metered(compileTests, tests, compiler);
  const run = (input: FeelValue, context: Context): boolean | null => {
    const passed = test(input, context, null);
    return passed === null ? null : passed !== negated;
  };
  return { source, names: [...compiler.freeNames], test: (input, context) => metered(run, input, context) };
}
