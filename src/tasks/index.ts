import type { Store } from '../store/index.js';
import type { Catalog } from '../catalog/index.js';
import type { Ownership } from '../runtime/index.js';
import type { Search } from '../search/index.js';
import type { Directory } from '../org/index.js';
import type { Access } from '../access/index.js';
import type { Notifier } from '../notify/index.js';
import type { Logger } from '../protocol/index.js';

export interface TasksParts {
  readonly store: Store;
  readonly catalog: Catalog;
  readonly ownership: Ownership;
  readonly search: Search;
  readonly directory: Directory;
  readonly access: Access;
  readonly notifier: Notifier;
  readonly logger: Logger;
  readonly publicUrl: string | undefined;
}

export class Tasks {
  constructor(readonly parts: TasksParts) {}

  async refresh(): Promise<void> {}

  async close(): Promise<void> {}
}
