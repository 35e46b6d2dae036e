// Reading the values that connectors are given.
import type { Context, FeelValue } from '../feel/index.js';
import { isVariables, stringifyJson, type Value } from '../protocol/index.js';

export function memberOf(value: unknown, name: string): Value | undefined {
  return isVariables(value) && Object.hasOwn(value, name) ? value[name] : undefined;
}

/** As a URL, a header or an XML element holds it. Lists and objects become JSON. */
export function textOf(value: Value): string {
  if (typeof value === 'string') return value;
  const json = stringifyJson(value);
  return json.startsWith('"') ? (JSON.parse(json) as string) : json;
}

/** A name is looked up in each scope in turn. A scope that is no object has none. */
export function contextOver(scopes: readonly FeelValue[], now: number): Context {
  const lookup = (name: string): Value | undefined =>
    scopes.map((scope) => memberOf(scope, name)).find((value) => value !== undefined);
  return { lookup, now, random: Math.random };
}
