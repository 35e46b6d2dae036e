// The schema as queries see it, the same on both databases. Every integer is a safe JavaScript number,
// times are epoch milliseconds, and flags are 0 or 1. The runtime's own tables (journal, leases,
// checkpoints, history chunks, snapshots) are reached only through `Store`'s methods.
import type { IncidentType } from '../protocol/index.js';

export const INSTANCE_STATES = ['ACTIVE', 'COMPLETED', 'TERMINATED'] as const;

export interface InstanceTable {
  /** The instance's first block of keys. Ids rise with time. */
  id: number;
  tenant: string;
  process_id: string;
  definition_key: number;
  /** An index into `INSTANCE_STATES`. */
  state: number;
  has_incident: number;
  start_time: number;
  end_time: number | null;
  /** The earliest timer, lease end or back-off end. */
  wake_at: number | null;
  business_id: string | null;
  /** A JSON list, or null for none. */
  tags: string | null;
}

/** Why an instance that is not in memory may be needed: one row per distinct kind and name. */
export interface WaitTable {
  instance_id: number;
  tenant: string;
  /** `job`: a job of type `name` is ready. `lease`: the client `name` holds one of its jobs. */
  kind: 'job' | 'lease';
  name: string;
}

export interface IncidentTable {
  /** Keys do not fit a JavaScript number. These have the same length for decades, so they sort as text. */
  key: string;
  tenant: string;
  instance_id: number;
  process_id: string;
  definition_key: number;
  element_id: string;
  element_key: string;
  job_key: string | null;
  error_type: IncidentType;
  message: string;
  creation_time: number;
  resolution_time: number | null;
}

export interface DefinitionTable {
  key: number;
  tenant: string;
  /** Unique with `tenant` and `version`. */
  process_id: string;
  version: number;
  name: string | null;
  version_tag: string | null;
  deployment_key: number;
  deploy_time: number;
  resource_name: string;
  /** SHA-256 of `source`, in hex. */
  checksum: string;
  source: string;
}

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

export interface Tables {
  instance: InstanceTable;
  wait: WaitTable;
  incident: IncidentTable;
  definition: DefinitionTable;
  account: AccountTable;
  token: TokenTable;
}
