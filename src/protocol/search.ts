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

export interface SearchQuery<Item> {
  filter?: { [Field in keyof Item]?: NonNullable<Item[Field]> | Comparison<NonNullable<Item[Field]>> };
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
