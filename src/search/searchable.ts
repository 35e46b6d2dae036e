import type { z } from 'zod';
import type { Tables } from '../store/index.js';
import type { Field, Fields } from './fields.js';
import type { Filter } from './filter.js';
import { itemSchemaOf, querySchemaOf, type SearchInput } from './query-schema.js';
import type { Replay } from './replay.js';

/** A filter on the instance that holds an item, which only its history can answer. */
export interface HistoryFilter {
  readonly schema: z.ZodType;
  /** Undefined if what was given asks nothing. */
  compile(given: unknown): ((replay: Replay) => boolean) | undefined;
}

interface Description<Item> {
  /** As messages name one item. */
  readonly noun: string;
  readonly fields: Fields & Record<keyof Item, Field>;
  readonly key: keyof Item & string;
  /** The fields by which a larger value is newer, ending in `key`. */
  readonly age: readonly (keyof Item & string)[];
  /** The table with a row for each item. Without one, searches scan the instances. */
  readonly table?: keyof Tables;
  readonly historyFilters?: Readonly<Record<string, HistoryFilter>>;
  readonly itemsOf: (replay: Replay) => Item[];
  /** Whether only active instances can hold a match. */
  readonly needsActive?: (filter: Filter) => boolean;
}

/** A kind of item that lives in instances. */
export interface Searchable<Item> extends Description<Item> {
  readonly querySchema: z.ZodType<SearchInput>;
  readonly itemSchema: z.ZodObject;
}

export function searchable<Item>(description: Description<Item>): Searchable<Item> {
  const { fields, historyFilters = {} } = description;
  const further = Object.fromEntries(
    Object.entries(historyFilters).map(([name, { schema }]) => [name, schema]),
  );
  return { ...description, querySchema: querySchemaOf(fields, further), itemSchema: itemSchemaOf(fields) };
}
