import type { Definition } from '../model/index.js';
import type { Logger, ModelChange, Principal } from '../protocol/index.js';
import type { Clock } from '../runtime/index.js';
import type { Store } from '../store/index.js';
import type { Catalog } from './catalog.js';

export class Versions {
  constructor(
    readonly parts: {
      readonly store: Store;
      readonly catalog: Catalog;
      readonly clock: Clock;
      readonly logger: Logger;
    },
  ) {}

  /** A changed copy of a definition, which only a migration can lead to. */
  variant(_principal: Principal, _base: Definition, _change: ModelChange): Promise<Definition> {
    return Promise.reject(new Error('unwritten'));
  }
}
