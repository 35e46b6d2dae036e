/** A mail or a webhook call. */
export interface Delivery {
  id: string;
  channel: 'email' | 'webhook';
  /** Null for the server's own mail, such as reminders and budget warnings. */
  rule: string | null;
  /** Addresses, or a webhook's origin. */
  to: string[];
  subject: string;
  state: 'QUEUED' | 'SENT' | 'FAILED';
  attempts: number;
  lastError: string | null;
  creationDate: string;
  nextAttemptDate: string | null;
  endDate: string | null;
}

export interface AlertOperations {}
