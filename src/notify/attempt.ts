/** How one try at a delivery ended. */
export interface Attempt {
  readonly verdict: 'sent' | 'later' | 'never';
  /** Free of secrets. A mail that only some recipients got has one too. */
  readonly error?: string;
  /** The least wait that the receiver asked for. */
  readonly retryAfterMs?: number;
}
