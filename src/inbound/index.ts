import type { Store } from '../store/index.js';
import type { Catalog } from '../catalog/index.js';
import type { Ownership } from '../runtime/index.js';
import type { Guard } from '../outbound/index.js';
import type { Secrets } from '../outbound/index.js';
import type { Logger } from '../protocol/index.js';

export interface SourcesParts {
  readonly store: Store;
  readonly catalog: Catalog;
  readonly ownership: Ownership;
  readonly guard: Guard;
  readonly secrets: Secrets;
  readonly logger: Logger;
  readonly isEnabled: boolean;
}

export class Sources {
  constructor(readonly parts: SourcesParts) {}

  async refresh(): Promise<void> {}

  async close(): Promise<void> {}
}
