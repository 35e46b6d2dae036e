// Checks options as they are read, for callers in plain JavaScript whom the types do not reach.
import { unwritableIn } from './xml.js';

type Report = (message: string) => void;

const MAY_BE_NULL = /^(inputs|outputs|form\.schema)\.|^variables\..*\.initial$/s;
const IS_SCALAR = /^(inputs|outputs|properties|(listeners\[\d+]\.)?headers)\./;

function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** A copy whose properties strike themselves off `unread`. */
function watch(value: unknown, path: string, unread: Set<string>, report: Report): unknown {
  if (typeof value === 'string') {
    const character = unwritableIn(value);
    if (character) report(`'${path}' contains ${character}, which XML cannot hold`);
    return value;
  }
  if (value === null ? !MAY_BE_NULL.test(path) : typeof value === 'object' && IS_SCALAR.test(path)) {
    report(`'${path}' cannot be ${value === null ? 'null' : 'a list or an object'}`);
    // Nothing will be written. This only lets the reading go on to other problems.
    return /[.[]/.test(path) ? '' : undefined;
  }
  if (typeof value === 'number' && !Number.isFinite(value)) report(`'${path}' is not a finite number`);
  if (typeof value === 'number' || typeof value === 'boolean' || value === null || value === undefined)
    return value;
  if (Array.isArray(value))
    return value.map((item, index) => watch(item, `${path}[${index}]`, unread, report));
  if (typeof value !== 'object' || !isPlain(value)) {
    report(`'${path}' must be text, a number, a boolean, a list or a plain object`);
    return undefined;
  }
  const copy = {};
  for (const [key, member] of Object.entries(value)) {
    if (member === undefined) continue;
    const character = unwritableIn(key);
    if (character) report(`a key of '${path}' contains ${character}, which XML cannot hold`);
    const inner = path ? `${path}.${key}` : key;
    let watched: unknown;
    unread.add(inner);
    // Lazily, so that an option which does not apply is named once and not with all that is in it.
    const get = (): unknown => {
      if (unread.delete(inner)) watched = watch(member, inner, unread, report);
      return watched;
    };
    Object.defineProperty(copy, key, { enumerable: true, get });
  }
  return copy;
}

/** Lets `read` use the options and reports those that it did not, so that none is silently dropped. */
export function readGiven<Options extends object>(
  options: Options,
  report: Report,
  read: (options: Options) => void,
): void {
  const given: unknown = options;
  if (typeof given !== 'object' || !given || !isPlain(given)) {
    report('its options must be a plain object');
    return;
  }
  const unread = new Set<string>();
  read(watch(options, '', unread, report) as Options);
  for (const path of unread) report(`the option '${path}' is unknown here, or conflicts with another`);
}
