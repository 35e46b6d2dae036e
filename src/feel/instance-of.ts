import type { TypeNode } from './syntax/type-names.js';
import { entryOf, FeelRange, type FeelValue, isEntries, typeNameOf } from './values.js';
import { spend } from './work.js';

/** Null may stand wherever a type is expected, although it is an instance of none but `Null`. */
export function conformsTo(value: FeelValue, type: TypeNode): boolean {
  spend(1);
  return value === null || isInstanceOf(value, type);
}

export function isInstanceOf(value: FeelValue, type: TypeNode): boolean {
  if (value === null) return type.name === 'Null' || type.name === 'null';
  if (type.name === 'Any') return true;
  if (type.name !== typeNameOf(value)) return false;
  const { item, entries } = type;
  if (item && Array.isArray(value)) return value.every((each) => conformsTo(each, item));
  if (item && value instanceof FeelRange) return conformsTo(value.start, item) && conformsTo(value.end, item);
  if (!entries || !isEntries(value)) return true;
  for (const [name, entryType] of entries) {
    const entry = entryOf(value, name);
    if (entry === undefined || !conformsTo(entry, entryType)) return false;
  }
  return true;
}
