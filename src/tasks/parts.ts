import type { Access } from '../access/index.js';
import type { Catalog } from '../catalog/index.js';
import type { Notifier } from '../notify/index.js';
import type { Directory } from '../org/index.js';
import type { Logger, Principal } from '../protocol/index.js';
import type { Ownership } from '../runtime/index.js';
import type { Search } from '../search/index.js';
import type { Store } from '../store/index.js';
import type { Roster } from './roster.js';
import type { Viewer } from './viewer.js';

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

/** How the parts of this module reach the organisation as it is now. */
export interface People {
  readonly rosterOf: (tenant: string) => Roster;
  readonly viewerOf: (principal: Principal) => Viewer;
}
