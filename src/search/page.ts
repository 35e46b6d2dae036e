// What is asked of a page, and how the items found for it become an answer.
import type { SearchResult } from '../protocol/index.js';
import { type Cursor, readCursor, writeCursor } from './cursor.js';
import { type Order, type Place, placeOf, reversed } from './order.js';
import { PAGE_LIMIT_DEFAULT, type SearchInput } from './query-schema.js';

export interface Page {
  readonly order: Order;
  /** The order in which to look, away from the cursor: the reverse of `order` when going back. */
  readonly direction: Order;
  readonly isBackward: boolean;
  readonly cursor: Cursor | undefined;
  readonly from: number;
  readonly limit: number;
}

export interface Found<Item> {
  /** In the page's direction. */
  readonly items: Item[];
  /** Every match known, on any page, and how many of them lie behind the first of `items`. */
  readonly count: number;
  readonly countBehind: number;
  readonly isPartial: boolean;
  /** Where a scan that could not fill the page carries on. */
  readonly resumeAt?: Place | undefined;
}

export function readPage(order: Order, given: SearchInput['page']): Page {
  const isBackward = Boolean(given?.before);
  const cursorText = isBackward ? given?.before : given?.after;
  return {
    order,
    direction: isBackward ? reversed(order) : order,
    isBackward,
    cursor: cursorText ? readCursor(order, cursorText) : undefined,
    from: given?.from ?? 0,
    limit: given?.limit ?? PAGE_LIMIT_DEFAULT,
  };
}

export function toResult<Item extends object>(
  { order, isBackward }: Page,
  { items, count, countBehind, isPartial, resumeAt }: Found<Item>,
  countMax: number,
): SearchResult<Item> {
  const cursorAt = (place: Place, behind: number, ahead: number): string =>
    writeCursor(order, {
      place,
      countUpTo: isBackward ? ahead : behind,
      countFrom: isBackward ? behind : ahead,
      isPartial,
    });
  const cursorOfItem = (index: number): string | null => {
    const item = items[index];
    if (!item) return null;
    const behind = countBehind + index;
    return cursorAt(placeOf(order, item), behind + 1, Math.max(1, count - behind));
  };
  const near = cursorOfItem(0);
  const far = resumeAt ? cursorAt(resumeAt, count, 0) : cursorOfItem(items.length - 1);
  return {
    items: isBackward ? items.toReversed() : items,
    page: {
      totalItems: Math.min(count, countMax),
      hasMoreTotalItems: isPartial || count > countMax,
      startCursor: isBackward ? far : near,
      endCursor: isBackward ? near : far,
    },
  };
}
