import type { z } from 'zod';
import type { Catalog } from '../catalog/index.js';
import type { Tables } from '../store/index.js';
import type { Field, Fields } from './fields.js';
import type { Filter } from './filter.js';
import { itemSchemaOf, querySchemaOf, type SearchInput } from './query-schema.js';
import type { Replay } from './replay.js';
import type { Sql } from './sql-filter.js';

/** Filters that only an instance's history can answer. */
export interface HistoryFilter<Item> {
  readonly schemas: Readonly<Record<string, z.ZodType>>;
  /** Undefined if the search's filter asks nothing of it. */
  compile(filter: Readonly<Record<string, unknown>>): ((replay: Replay, item: Item) => boolean) | undefined;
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
  /** Which of the table's rows are items. */
  readonly rows?: Sql;
  /** Adds the fields that have no column. */
  readonly complete?: (items: Item[], catalog: Catalog) => Promise<void>;
  readonly historyFilters?: readonly HistoryFilter<Item>[];
  /** Left out for what is in no instance. */
  readonly itemsOf?: (replay: Replay) => Item[];
  /** Whether only active instances can hold a match. */
  readonly needsActive?: (filter: Filter) => boolean;
}

/** A kind of item that can be read by key and searched. */
export interface Searchable<Item> extends Description<Item> {
  readonly querySchema: z.ZodType<SearchInput>;
  readonly itemSchema: z.ZodObject;
}

/** The schemas are made on first use, since an embedded engine may never search. */
export function searchable<Item>(description: Description<Item>): Searchable<Item> {
  const { fields, historyFilters = [] } = description;
  const further = Object.fromEntries(historyFilters.flatMap(({ schemas }) => Object.entries(schemas)));
  let querySchema: z.ZodType<SearchInput> | undefined;
  let itemSchema: z.ZodObject | undefined;
  return {
    ...description,
    get querySchema() {
      return (querySchema ??= querySchemaOf(fields, further));
    },
    get itemSchema() {
      return (itemSchema ??= itemSchemaOf(fields));
    },
  };
}
