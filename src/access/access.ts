import type { Store } from '../store/index.js';
import type { Directory } from '../org/index.js';
import type { Ownership } from '../runtime/index.js';
import type { Logger } from '../protocol/index.js';
import type { Permission, Principal } from '../protocol/index.js';

export interface OidcSettings {
  readonly issuer: string;
  readonly clientId: string;
  readonly clientSecret?: string | undefined;
}

export interface AccessParts {
  readonly store: Store;
  readonly directory: Directory;
  readonly ownership: Ownership;
  readonly logger: Logger;
  readonly oidc: OidcSettings | undefined;
  readonly publicUrl: string | undefined;
}

export class Access {
  constructor(readonly parts: AccessParts) {}

  /** Without a process, whether it holds for all of them. */
  can(_principal: Principal, _permission: Permission, _processId?: string): boolean {
    return true;
  }

  isRole(_tenant: string, _role: string): boolean {
    return true;
  }

  usersMaxOf(_tenant: string): number | undefined {
    return undefined;
  }

  hasTenant(_tenant: string): boolean {
    return true;
  }

  async setPassword(_by: Principal, _username: string, _password: string): Promise<void> {}

  async refresh(): Promise<void> {}

  async close(): Promise<void> {}
}
