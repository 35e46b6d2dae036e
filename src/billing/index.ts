import type { Store } from '../store/index.js';
import type { Catalog } from '../catalog/index.js';
import type { Ownership } from '../runtime/index.js';
import type { Access } from '../access/index.js';
import type { Notifier } from '../notify/index.js';
import type { Logger } from '../protocol/index.js';

export interface BillingParts {
  readonly store: Store;
  readonly catalog: Catalog;
  readonly ownership: Ownership;
  readonly access: Access;
  readonly notifier: Notifier;
  readonly logger: Logger;
}

export class Billing {
  constructor(readonly parts: BillingParts) {}

  async refresh(): Promise<void> {}

  async close(): Promise<void> {}
}
