// Scopes: a token sees its own variables, then those of each token around it.
import { setProperty, type Value, type Variables } from '../protocol/index.js';
import type { Run } from './run.js';
import type { Token } from './state.js';

export function lookup(token: Token, name: string): Value | undefined {
  for (let scope: Token | undefined = token; scope; scope = scope.parent) {
    const value = scope.variables?.get(name);
    if (value !== undefined) return value;
  }
  return undefined;
}

/** What a token sees, or just the named ones. The values are shared with the instance. */
export function visibleVariables(token: Token, names?: readonly string[]): Variables {
  if (names?.length) {
    const named: Variables = {};
    for (const name of names) {
      const value = lookup(token, name);
      if (value !== undefined) setProperty(named, name, value);
    }
    return named;
  }
  const visible = token.parent ? visibleVariables(token.parent) : {};
  token.variables?.forEach((value, name) => setProperty(visible, name, value));
  return visible;
}

export function setLocal(run: Run, scope: Token, values: Variables): void {
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- the cheapest test for an empty object
  for (const name in values) {
    run.emit({ type: 'VariablesSet', scope: scope.id, values });
    return;
  }
}

/** Writes each variable to the nearest scope that has it, or else to the process. */
export function propagate(run: Run, from: Token, values: Variables): void {
  let rest = values;
  let scope = from;
  for (; scope.parent; scope = scope.parent) {
    const { variables } = scope;
    if (!variables) continue;
    const entries = Object.entries(rest);
    if (!entries.some(([name]) => variables.has(name))) continue;
    setLocal(run, scope, Object.fromEntries(entries.filter(([name]) => variables.has(name))));
    rest = Object.fromEntries(entries.filter(([name]) => !variables.has(name)));
  }
  setLocal(run, scope, rest);
}
