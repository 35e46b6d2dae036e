export interface Comparison<T> {
  $eq?: T;
  $neq?: T;
  $exists?: boolean;
  $in?: T[];
  $notIn?: T[];
  /** `*` stands for any text and `?` for one character; a backslash escapes either. */
  $like?: string;
  $gt?: T;
  $gte?: T;
  $lt?: T;
  $lte?: T;
}

export type Filter<Item> = {
  [Field in keyof Item]?: NonNullable<Item[Field]> | Comparison<NonNullable<Item[Field]>>;
};

/** Each names a variable, and compares its value as JSON text. */
export type VariableFilters = { name: string; value: string | Comparison<string> }[];

/** `Further` holds the filters that are no fields of the item. */
export interface SearchQuery<Item, Further = unknown> {
  filter?: Filter<Item> & Further & { $or?: Filter<Item>[] };
  sort?: { field: keyof Item & string; order?: 'ASC' | 'DESC' }[];
  page?: { limit?: number; from?: number; after?: string; before?: string };
}

export interface SearchResult<Item> {
  items: Item[];
  page: {
    totalItems: number;
    /** True when counting or scanning stopped short, so that `totalItems` is a lower bound. */
    hasMoreTotalItems: boolean;
    startCursor: string | null;
    endCursor: string | null;
  };
}
