// The order of a search's items. It always ends in a unique key, so that a cursor names one place.
import { comparable, type Field, type Fields, type Scalar, valueOf } from './fields.js';
import type { SearchInput } from './query-schema.js';

export interface SortTerm {
  readonly name: string;
  readonly field: Field;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export type Order = readonly SortTerm[];

/** An item's values for each term of an order. */
export type Place = readonly (Scalar | null)[];

/** A variable's value may have megabytes, which a cursor must not. */
const SORTED_TEXT_LENGTH_MAX = 1024;

/** `age` lists the fields by which a larger value is newer. They break ties, in the direction of the last term. */
export function readOrder(fields: Fields, age: readonly string[], sort: SearchInput['sort']): Order {
  const directions = new Map<string, boolean>();
  let descending = true;
  for (const { field, order } of sort ?? []) {
    descending = order === 'DESC';
    if (!directions.has(field)) directions.set(field, descending);
  }
  for (const name of age) if (!directions.has(name)) directions.set(name, descending);
  return Array.from(directions, ([name, descending]) => ({
    name,
    field: fields[name] as Field,
    descending,
    nullsFirst: false,
  }));
}

export function reversed(order: Order): Order {
  return order.map((term) => ({ ...term, descending: !term.descending, nullsFirst: !term.nullsFirst }));
}

export function placeOf(order: Order, item: object): Place {
  return order.map(({ name, field }) => {
    const value = valueOf(item, name);
    return typeof value === 'string' && !field.column ? value.slice(0, SORTED_TEXT_LENGTH_MAX) : value;
  });
}

export function comparePlaces(order: Order, a: Place, b: Place): number {
  for (const [index, { field, descending, nullsFirst }] of order.entries()) {
    const first = a[index] ?? null;
    const second = b[index] ?? null;
    if (first === second) continue;
    if (first === null || second === null) return (first === null) === nullsFirst ? -1 : 1;
    return comparable(field, first) < comparable(field, second) === descending ? 1 : -1;
  }
  return 0;
}
