// From the result of an expression to what a variable can hold.
import { Decimal, LIMITS, setProperty, type Value, type Variables } from '../protocol/index.js';
import { FeelError } from './error.js';
import { formatIso } from './temporal/format.js';
import { toTemporal } from './temporal/host.js';
import { isFeelTemporal } from './temporal/values.js';
import { type Entries, FeelFunction, FeelRange, type FeelValue, isEntries } from './values.js';
import { metered, spend, spendOnText } from './work.js';

const PRINT_STEPS = 40;

function storeList(list: FeelValue[], keepTemporal: boolean, depth: number): Value[] {
  let copy: FeelValue[] | undefined;
  for (let index = 0; index < list.length; index++) {
    const item = list[index] ?? null;
    const stored = store(item, keepTemporal, depth + 1);
    if (stored !== item) (copy ??= list.slice())[index] = stored;
  }
  return (copy ?? list) as Value[];
}

function storeEntries(entries: Entries, keepTemporal: boolean, depth: number): Variables {
  let copy: Entries | undefined;
  for (const name of Object.keys(entries)) {
    spend(1);
    spendOnText(name.length);
    const entry = entries[name] ?? null;
    const stored = store(entry, keepTemporal, depth + 1);
    if (stored !== entry) setProperty((copy ??= { ...entries }), name, stored);
  }
  return (copy ?? entries) as Variables;
}

/** Metered, because a list may hold one value many times over, and so be far larger stored than in memory. */
function store(value: FeelValue, keepTemporal: boolean, depth = 1): Value {
  spend(1);
  if (typeof value === 'string' || value instanceof Uint8Array) spendOnText(value.length);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value) || isEntries(value)) {
    if (depth > LIMITS.valueDepthMax)
      throw new FeelError(`The result is nested more than ${LIMITS.valueDepthMax} deep`);
    return Array.isArray(value)
      ? storeList(value, keepTemporal, depth)
      : storeEntries(value, keepTemporal, depth);
  }
  if (isFeelTemporal(value)) return keepTemporal ? toTemporal(value) : formatIso(value);
  if (value instanceof FeelRange || value instanceof FeelFunction) return null;
  if (keepTemporal || value instanceof Decimal || value instanceof Uint8Array) return value;
  spend(PRINT_STEPS);
  return value.toJSON();
}

/**
 * Dates, times and durations become ISO text, as in Camunda, or stay objects with `keepTemporal`.
 * Functions and ranges become null. Whatever needs no converting is returned as it is, not copied.
 */
export function toValue(value: FeelValue, options?: { keepTemporal: boolean }): Value {
  if (typeof value !== 'object' || value === null) return value;
  return metered(store, value, options?.keepTemporal ?? false);
}
