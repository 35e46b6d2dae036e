import type { Logger } from '../protocol/index.js';
import type { Repairs } from '../repair/index.js';
import type { Ownership } from '../runtime/index.js';
import type { Search } from '../search/index.js';
import type { Store } from '../store/index.js';

export class Batches {
  constructor(
    readonly parts: {
      readonly store: Store;
      readonly search: Search;
      readonly repairs: Repairs;
      readonly ownership: Ownership;
      readonly logger: Logger;
    },
  ) {}

  async close(): Promise<void> {}
}
