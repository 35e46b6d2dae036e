import { comparePlaces, type Place, placeOf } from './order.js';
import type { Found, Page } from './page.js';

/** Counts matches that come in any order, and keeps only those that the page may need. */
export class Collector<Item extends object> {
  /** Matches past the cursor. */
  countAhead = 0;
  private countBehind = 0;
  private readonly kept: { readonly item: Item; readonly place: Place }[] = [];
  private readonly wanted: number;

  constructor(private readonly page: Page) {
    this.wanted = page.from + page.limit;
  }

  get isFull(): boolean {
    return this.countAhead >= this.wanted;
  }

  add(item: Item): void {
    const { direction, cursor } = this.page;
    const place = placeOf(direction, item);
    if (cursor && comparePlaces(direction, place, cursor.place) <= 0) {
      this.countBehind++;
      return;
    }
    this.countAhead++;
    if (this.kept.push({ item, place }) > 2 * this.wanted) this.trim();
  }

  items(): Item[] {
    this.trim();
    return this.kept.slice(this.page.from).map(({ item }) => item);
  }

  /** The page, if every match has been added. */
  found(): Found<Item> {
    const { countBehind, countAhead, page } = this;
    return {
      items: this.items(),
      count: countBehind + countAhead,
      countBehind: countBehind + page.from,
      isPartial: false,
    };
  }

  private trim(): void {
    this.kept.sort((a, b) => comparePlaces(this.page.direction, a.place, b.place)).splice(this.wanted);
  }
}
