// Every `secret_hash` is the SHA-256 of a secret, in hex, and is unique.
// A `request` names the call that made the row, by which its repeat is known.

export interface TenantTable {
  /** The primary key. The default tenant has a row only once it has been changed. */
  tenant: string;
  name: string;
  is_disabled: number;
  /** A JSON object. */
  quotas: string;
  creation_time: number;
  request: string | null;
}

export interface RoleTable {
  tenant: string;
  name: string;
  description: string;
  /** A JSON list. */
  grants: string;
}

export interface AccountTable {
  username: string;
  tenant: string;
  password_hash: string;
  creation_time: number;
}

/** Who a member is at an OpenID provider. */
export interface IdentityTable {
  tenant: string;
  username: string;
  issuer: string;
  subject: string;
}

export interface TokenTable {
  /** The primary key. */
  id: string;
  tenant: string;
  username: string;
  name: string;
  secret_hash: string;
  /** A JSON list of grants, or null for all that the owner may do. */
  scopes: string | null;
  creation_time: number;
  expiry_time: number | null;
  request: string | null;
}

export interface BrowserSessionTable {
  /** The primary key. */
  id: string;
  tenant: string;
  username: string;
  secret_hash: string;
  method: 'password' | 'oidc';
  browser: string;
  address: string;
  creation_time: number;
  last_use_time: number;
}

export interface OAuthClientTable {
  tenant: string;
  client_id: string;
  description: string;
  /** A JSON list. */
  roles: string;
  audience: string | null;
  secret_hash: string;
  creation_time: number;
  request: string | null;
}

export interface OAuthTokenTable {
  /** The primary key. */
  secret_hash: string;
  tenant: string;
  client_id: string;
  /** As a token's. */
  scopes: string | null;
  expiry_time: number;
}

export interface AccessTables {
  tenant: TenantTable;
  access_role: RoleTable;
  account: AccountTable;
  account_identity: IdentityTable;
  token: TokenTable;
  browser_session: BrowserSessionTable;
  oauth_client: OAuthClientTable;
  oauth_token: OAuthTokenTable;
}
