// Boxed functions, which are also the logic of knowledge models, and their invocation.
import { FeelFunction, type FeelValue } from '../feel/index.js';
import { excerpt } from '../model/index.js';
import type { Compiler } from './boxes.js';
import { callFunction, describe, isFunction } from './feel-values.js';
import { DMN_LIMITS } from './limits.js';
import { NOTHING } from './reader.js';
import { DecisionFailure, located, type Logic } from './scope.js';
import { child, children, type DmnNode, text } from './xml.js';

export function compileFunction(node: DmnNode, compiler: Compiler, place: string): Logic {
  const kind = text(node, 'kind') ?? 'FEEL';
  if (kind !== 'FEEL') {
    compiler.reader.report(
      'unsupported',
      node,
      `a function of the kind '${kind}' is not supported: use FEEL`,
    );
    return NOTHING;
  }
  const formals = children(node, 'formalParameter');
  const names = compiler.reader.names(node, formals, 'parameter');
  const parameters = names.map((name, position) => ({
    name,
    check: compiler.types.of(formals[position]),
    what: `the parameter '${name}'`,
  }));
  const body = compiler.only(node, 'body', 'the body');
  const { callDepthMax } = DMN_LIMITS;
  return (scope) =>
    new FeelFunction(names, (args) => {
      const { run } = scope;
      run.spend(parameters.length + 1);
      if (run.callDepth >= callDepthMax)
        throw new DecisionFailure(`calls are nested more than ${callDepthMax} deep`);
      run.callDepth++;
      try {
        const values = new Map<string, FeelValue>();
        parameters.forEach(({ name, check, what }, at) =>
          values.set(name, check(args[at] ?? null, scope, what)),
        );
        return body(scope.with(values));
      } catch (error) {
        // Only the innermost function is named, or recursion would repeat itself in the message.
        if (error instanceof DecisionFailure) error.within ??= place;
        throw error;
      } finally {
        run.callDepth--;
      }
    });
}

function readBindings(node: DmnNode, compiler: Compiler): Map<string, Logic> {
  const bindings = children(node, 'binding');
  const parameters = bindings.map((binding) => child(binding, 'parameter'));
  return new Map(
    compiler.reader.names(node, parameters, 'binding').map((name, index) => {
      const binding = bindings[index] as DmnNode;
      const isEmpty = children(binding, 'bindingFormula').length === 0;
      return [name, isEmpty ? NOTHING : compiler.only(binding, 'bindingFormula', `the binding '${name}'`)];
    }),
  );
}

export function compileInvocation(node: DmnNode, compiler: Compiler): Logic {
  const called = children(node, 'calledFunction');
  const name = (called.length === 1 && text(called[0], 'text')) || '';
  const place = name ? `the invoked function '${excerpt(name)}'` : 'the invoked function';
  const bindings = readBindings(node, compiler);
  const mismatch = (parameters: readonly (string | undefined)[]): string | undefined => {
    const known = new Set(parameters);
    const unknown = [...bindings.keys()].find((binding) => !known.has(binding));
    return unknown === undefined ? undefined : `${place} has no parameter '${unknown}'`;
  };

  const model = compiler.knowledge.get(name);
  // Editors write a model's name here as it is, with spaces and without backticks.
  const callee: Logic = model
    ? (scope) => scope.lookup(name) ?? null
    : compiler.only(node, 'calledFunction', place);
  const formals = children(child(model, 'encapsulatedLogic'), 'formalParameter');
  const problem = model && mismatch(formals.map((formal) => text(formal, 'name')));
  if (problem) compiler.reader.report('invalid', node, problem);

  return (scope) => {
    const target = callee(scope);
    if (!isFunction(target)) throw new DecisionFailure(`${place} is ${describe(target)}, not a function`);
    const failure = mismatch(target.parameters);
    if (failure) throw new DecisionFailure(failure);
    const args = target.parameters.map((parameter) => bindings.get(parameter)?.(scope) ?? null);
    try {
      return callFunction(target, args);
    } catch (error) {
      throw located(error, place);
    }
  };
}
