import { Decimal, isVariables, type Value } from '../protocol/index.js';
import { asTemporal } from './temporal/host.js';
import type { FeelTemporal } from './temporal/values.js';

export type FeelValue = Value | FeelTemporal | FeelRange | FeelFunction | FeelValue[] | Entries;

/** A FEEL context. As with `Variables`, read with `Object.hasOwn` and write with `setProperty`. */
export interface Entries {
  [name: string]: FeelValue;
}

/** A null end is unbounded, as in `< 5`. */
export class FeelRange {
  constructor(
    readonly start: FeelValue,
    readonly end: FeelValue,
    readonly startIncluded: boolean,
    readonly endIncluded: boolean,
  ) {}
}

/** A function written in FEEL. It keeps the variables that were in scope where it was defined. */
export class FeelFunction {
  constructor(
    readonly parameters: readonly string[],
    readonly call: (args: FeelValue[]) => FeelValue,
  ) {}
}

export function isEntries(value: unknown): value is Entries {
  // Reading `constructor` is much faster than asking for the prototype, which is needed only if an entry hides it.
  return typeof value === 'object' && value !== null && (value.constructor === Object || isVariables(value));
}

export function entryOf(entries: Entries, name: string): FeelValue | undefined {
  return Object.hasOwn(entries, name) ? entries[name] : undefined;
}

export function typeNameOf(value: FeelValue): string {
  if (value === null) return 'null';
  if (typeof value !== 'object') return typeof value === 'bigint' ? 'number' : typeof value;
  if (Array.isArray(value)) return 'list';
  if (isEntries(value)) return 'context';
  if (value instanceof Decimal) return 'number';
  if (value instanceof FeelRange) return 'range';
  if (value instanceof FeelFunction) return 'function';
  if (value instanceof Uint8Array) return 'binary';
  // All that is left is a Temporal.Duration of both months and days, for which FEEL has no type.
  return asTemporal(value)?.type ?? 'mixed duration';
}
