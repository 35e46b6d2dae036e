// The callbacks in which structure is written.
import type { Node } from './draft.js';

export type Callback<Builder> = (builder: Builder) => unknown;

/** The last arguments of a method that nests: a callback, with optional options before it. */
export type Nested<Options, Builder> =
  [body: Callback<Builder>] | [options: Options, body: Callback<Builder>];

export function unnest<Options, Builder>(
  rest: Nested<Options, Builder>,
): [options: Options | undefined, body: Callback<Builder>] {
  return rest.length === 1 ? [undefined, rest[0]] : rest;
}

export function runNested<Builder>(owner: Node, body: Callback<Builder>, builder: Builder): void {
  if (typeof (body as unknown) !== 'function') owner.report('its last argument must be a callback');
  // What it added after an `await` would be missing from the file, or in it only by luck.
  else if (body(builder) instanceof Promise) owner.report('its callback must not be asynchronous');
}
