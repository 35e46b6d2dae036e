import type { Store } from '../store/index.js';
import type { Catalog } from '../catalog/index.js';
import type { Ownership } from '../runtime/index.js';
import type { Directory } from '../org/index.js';
import type { Guard } from '../outbound/index.js';
import type { Secrets } from '../outbound/index.js';
import type { Logger } from '../protocol/index.js';

export interface ConnectorsParts {
  readonly store: Store;
  readonly catalog: Catalog;
  readonly ownership: Ownership;
  readonly directory: Directory;
  readonly guard: Guard;
  readonly secrets: Secrets;
  readonly logger: Logger;
  readonly isEnabled: boolean;
}

export class Connectors {
  constructor(readonly parts: ConnectorsParts) {}

  async refresh(): Promise<void> {}

  async close(): Promise<void> {}
}
