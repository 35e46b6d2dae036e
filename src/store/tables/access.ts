export interface AccountTable {
  /** The primary key. */
  username: string;
  tenant: string;
  password_hash: string;
  creation_time: number;
}

export interface TokenTable {
  /** The primary key. */
  id: string;
  tenant: string;
  username: string;
  name: string;
  /** SHA-256 of the secret, in hex. Unique. */
  secret_hash: string;
  creation_time: number;
  expiry_time: number | null;
}

export interface AccessTables {
  account: AccountTable;
  token: TokenTable;
}
