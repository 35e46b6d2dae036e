// Inbound sources, and the messages that they could not use.
export interface SourceTable {
  /** Random. It names the source at its broker and in idempotency keys, so a namesake inherits nothing. */
  id: string;
  tenant: string;
  name: string;
  /** The unguessable part of a webhook's path. */
  token: string | null;
  is_enabled: number;
  /** JSON. It holds references to secrets, and no secret. */
  definition: string;
  /** JSON: counts and the last error, as of a moment ago. */
  tally: string;
  /** JSON: what its listener must remember from one connection to the next. */
  memory: string | null;
  creation_time: number;
  update_time: number;
}

export interface SourceRejectionTable {
  source_id: string;
  /** A hash of the delivery's id, so that a redelivery adds no row. */
  key: string;
  tenant: string;
  time: number;
  reason: string;
  /** JSON: the delivery without its body. */
  envelope: string;
  body: Uint8Array;
  is_truncated: number;
}

export interface SourceTables {
  source: SourceTable;
  source_rejection: SourceRejectionTable;
}
