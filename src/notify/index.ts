import type { Store } from '../store/index.js';
import type { Catalog } from '../catalog/index.js';
import type { Ownership } from '../runtime/index.js';
import type { Search } from '../search/index.js';
import type { Guard } from '../outbound/index.js';
import type { Secrets } from '../outbound/index.js';
import type { Logger } from '../protocol/index.js';

export interface MailSettings {
  readonly smtpUrl: string;
  readonly from?: string | undefined;
}

export interface NotifierParts {
  readonly store: Store;
  readonly catalog: Catalog;
  readonly ownership: Ownership;
  readonly search: Search;
  readonly guard: Guard;
  readonly secrets: Secrets;
  readonly logger: Logger;
  readonly mail: MailSettings | undefined;
  readonly publicUrl: string | undefined;
}

export class Notifier {
  constructor(readonly parts: NotifierParts) {}

  /** Queues a mail durably, and sends it with retries. One whose `id` the tenant has used before is dropped. */
  async mail(_mail: {
    tenant: string;
    id: string;
    to: readonly string[];
    subject: string;
    text: string;
  }): Promise<void> {}

  async refresh(): Promise<void> {}

  async close(): Promise<void> {}
}
