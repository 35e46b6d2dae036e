// Defining functions, and calling those and the built-in ones.
import type { Context } from '../context.js';
import { BUILT_INS } from '../functions/index.js';
import { bindCall } from '../functions/signature.js';
import { conformsTo } from '../instance-of.js';
import { nullBecause, wrongType } from '../reasons.js';
import type { NodeOf } from '../syntax/tree.js';
import { FeelFunction, type FeelValue } from '../values.js';
import { enterCall, leaveCall, metered, spend } from '../work.js';
import type { Code, Compiler, Scope } from './compiler.js';
import { compileBorrowed, compileLookup, isLocal } from './names.js';

const CALL_STEPS = 2;
/** FEEL writes its temporal constants as calls, so these are worked out once if given literals. */
const CONSTRUCTORS = new Set(['date', 'time', 'date and time', 'duration']);
const NO_CONTEXT: Context = { lookup: () => undefined, now: 0, random: () => 0 };

export function compileDefinition(node: NodeOf<'function'>, compiler: Compiler): Code {
  const names = node.parameters.map(({ name }) => name);
  const positions = new Map(names.map((name, position) => [name, position]));
  const [body, steps] = compiler.within({ kind: 'arguments', positions }, () =>
    compiler.priced(() => compiler.compile(node.body)),
  );
  const typed = node.parameters.flatMap(({ name, type }, position) =>
    type ? [{ position, type, reason: `the parameter '${name}' must be of type ${type.name}, not %` }] : [],
  );
  compiler.addSteps(4);
  return (context, scope) =>
    new FeelFunction(names, (args) => {
      spend(steps);
      for (const { position, type, reason } of typed) {
        if (!conformsTo(args[position] ?? null, type)) return wrongType(reason, args[position] ?? null);
      }
      enterCall();
      const result = body(context, { value: args, outer: scope });
      leaveCall();
      return result;
    });
}

function evaluateAll(codes: readonly Code[], context: Context, scope: Scope | null): FeelValue[] {
  const values = new Array<FeelValue>(codes.length);
  for (let index = 0; index < codes.length; index++) values[index] = (codes[index] as Code)(context, scope);
  return values;
}

/** Makes the function that calls a function written in FEEL. Parameters left out of a named call are null. */
function caller(
  label: string,
  argumentNames: readonly string[] | null,
): (callee: FeelFunction, args: FeelValue[]) => FeelValue {
  if (!argumentNames) {
    return (callee, args) =>
      args.length === callee.parameters.length
        ? callee.call(args)
        : nullBecause(`${label} takes ${callee.parameters.length} argument(s), not ${args.length}`);
  }
  const positions = new Map(argumentNames.map((name, position) => [name, position]));
  return (callee, args) => {
    const { parameters } = callee;
    spend(parameters.length + ((parameters.length * args.length) >> 4));
    const unknown = argumentNames.find((name) => !parameters.includes(name));
    if (unknown !== undefined) return nullBecause(`${label} has no parameter '${unknown}'`);
    return callee.call(parameters.map((name) => args[positions.get(name) ?? -1] ?? null));
  };
}

function compileBuiltIn(name: string, node: NodeOf<'call'>, args: readonly Code[]): Code | null {
  const overloads = BUILT_INS.get(name);
  if (!overloads) return null;
  const run = bindCall(overloads, args.length, node.argumentNames);
  const code: Code = (context, scope) => run(evaluateAll(args, context, scope), context);
  if (!CONSTRUCTORS.has(name) || node.args.some((arg) => arg.kind !== 'literal')) return code;
  const constant = metered(code, NO_CONTEXT, null);
  return constant === null ? code : () => constant;
}

export function compileCall(node: NodeOf<'call'>, compiler: Compiler): Code {
  compiler.addSteps(CALL_STEPS + node.args.length);
  const name = node.callee.kind === 'name' ? node.callee.name : null;
  const isShadowed = name !== null && isLocal(name, compiler);
  const borrows = !isShadowed && (name === 'count' || name === 'is empty');
  const args = node.args.map((arg) => (borrows ? compileBorrowed(arg, compiler) : compiler.compile(arg)));
  const builtIn = name === null ? null : compileBuiltIn(name, node, args);
  // A variable never hides a built-in function. A function that the expression itself defines does.
  if (builtIn && !isShadowed) return builtIn;

  const callee = name === null ? compiler.compile(node.callee) : compileLookup(name, compiler);
  const call = caller(name === null ? 'the function' : `${name}()`, node.argumentNames);
  const missing = name === null ? '% cannot be called' : `there is no function '${name}'`;
  return (context, scope) => {
    const value = callee(context, scope) ?? null;
    if (value instanceof FeelFunction) return call(value, evaluateAll(args, context, scope));
    if (builtIn) return builtIn(context, scope);
    return name === null ? wrongType(missing, value) : nullBecause(missing);
  };
}
