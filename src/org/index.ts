import type { Logger, Principal } from '../protocol/index.js';
import type { Store } from '../store/index.js';

export interface Member {
  readonly username: string;
  readonly displayName: string;
  readonly email: string | null;
  readonly status: 'active' | 'on-leave' | 'written-off';
  /** Who stands in while they are on leave. */
  readonly deputy: string | null;
  /** Their own, and those that come with their groups and positions. */
  readonly roles: ReadonlySet<string>;
  readonly groups: ReadonlySet<string>;
  readonly positions: ReadonlySet<string>;
  /** The units that they are in, and all above those. */
  readonly units: ReadonlySet<string>;
  readonly manager: string | null;
}

export interface NewMember {
  readonly username: string;
  readonly displayName?: string | undefined;
  readonly email?: string | undefined;
  readonly roles?: readonly string[] | undefined;
}

export interface DirectoryParts {
  readonly store: Store;
  readonly logger: Logger;
  readonly usersMaxOf: (tenant: string) => number | undefined;
  readonly isRole: (tenant: string, role: string) => boolean;
}

/** Every tenant's organisation as it is now, in memory. */
export class Directory {
  constructor(readonly parts: DirectoryParts) {}

  member(_tenant: string, _username: string): Member | undefined {
    return undefined;
  }

  members(_tenant: string): Iterable<Member> {
    return [];
  }

  /** Does nothing for one who exists. */
  async ensureMember(_by: Principal, _tenant: string, _member: NewMember): Promise<void> {}

  /** The listener is called before the change is answered. Gives a function that removes it. */
  onChange(_listener: (tenant: string) => void): () => void {
    return () => undefined;
  }

  async refresh(): Promise<void> {}
}
