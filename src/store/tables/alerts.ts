import type { Delivery } from '../../protocol/index.js';

/** A mail or a webhook call, from when it is queued until it is purged. */
export interface DeliveryTable {
  tenant: string;
  id: string;
  /** Rises within a tenant. */
  sequence: number;
  channel: Delivery['channel'];
  /** The alert rule's name, or empty for the server's own mail. */
  rule: string;
  /** A JSON list of addresses, or of a webhook's origin. */
  recipients: string;
  subject: string;
  state: Delivery['state'];
  attempts: number;
  /** Null unless it is queued. */
  next_time: number | null;
  last_error: string | null;
  creation_time: number;
  end_time: number | null;
  /** Emptied once it is sent. */
  body: string;
}

export interface AlertRuleTable {
  tenant: string;
  name: string;
  is_enabled: number;
  changed_by: string;
  changed_time: number;
  /** JSON: what it watches and whom it tells. */
  settings: string;
  /** JSON of the webhook's address and signing secret, encrypted. */
  sealed: string | null;
  /** JSON: what it has seen and told. It changes in the transaction that queues a message. */
  memory: string;
}

export interface AlertTables {
  delivery: DeliveryTable;
  alert_rule: AlertRuleTable;
}
