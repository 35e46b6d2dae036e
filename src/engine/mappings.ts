// Input and output mappings, and declared variables. Each applies in order, and later ones see earlier ones.
import type { Declaration, Mapping } from '../model/index.js';
import { isVariables, setProperty, type Value, type Variables } from '../protocol/index.js';
import { TokenContext } from './expressions.js';
import type { Run } from './run.js';
import { lookup } from './scopes.js';
import type { Token } from './state.js';
import { propagate, setLocal, typed } from './variables.js';

/** A copy of `base` with the value at the path, since values are never changed. */
function putAt(base: Value | undefined, [name, ...rest]: readonly string[], value: Value): Value {
  if (name === undefined) return value;
  const copy = isVariables(base) ? { ...base } : {};
  setProperty(copy, name, putAt(Object.hasOwn(copy, name) ? copy[name] : undefined, rest, value));
  return copy;
}

/** `existing` gives the object that a nested target is merged into. */
function evaluate(
  run: Run,
  token: Token,
  mappings: readonly Mapping[],
  kind: string,
  existing: (name: string) => Value | undefined,
): Variables {
  const results: Variables = {};
  const context = new TokenContext(run, token, 'IO_MAPPING_ERROR').with(results);
  for (const { source, target } of mappings) {
    const [name, ...path] = target;
    const value = source.expression ? context.value(source.expression, `the ${kind} mapping`) : source.value;
    const base =
      path.length === 0 ? undefined : Object.hasOwn(results, name) ? results[name] : existing(name);
    setProperty(results, name, putAt(base, path, value));
  }
  return results;
}

export function mapInputs(run: Run, token: Token, mappings: readonly Mapping[]): void {
  setLocal(
    run,
    token,
    evaluate(run, token, mappings, 'input', () => undefined),
  );
}

/** Where a token's results go. An iteration keeps its own, such as its output element. */
export function resultScopeOf(token: Token): Token {
  return token.parent?.loop && token.parent.element.start === token.element ? token : (token.outer ?? token);
}

export function mapOutputs(run: Run, token: Token, mappings: readonly Mapping[]): void {
  const scope = resultScopeOf(token);
  propagate(
    run,
    scope,
    evaluate(run, token, mappings, 'output', (name) => lookup(scope, name)),
  );
}

/** A declared variable exists from the start, so that writes from inside stop at its scope and meet its type. */
export function declare(run: Run, token: Token, declarations: ReadonlyMap<string, Declaration>): void {
  const results: Variables = {};
  const context = new TokenContext(run, token, 'IO_MAPPING_ERROR').with(results);
  for (const [name, { initial }] of declarations) {
    const given = token.variables?.get(name);
    const first = (): Value =>
      initial?.expression
        ? context.value(initial.expression, `the initial value of '${name}'`)
        : (initial?.value ?? null);
    const value = typed(token, { [name]: given === undefined ? first() : given })[name] as Value;
    if (value !== given) setProperty(results, name, value);
  }
  setLocal(run, token, results);
}
