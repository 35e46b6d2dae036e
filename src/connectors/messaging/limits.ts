/** docs/messaging.md lists these for users. */
export const MESSAGING_LIMITS = {
  /** The body of one message to a broker. */
  bodyBytesMax: 1024 * 1024,
  /** A mail's bodies and attachments together, before they are encoded. */
  mailBytesMax: 3 * 1024 * 1024,
  recipientsMax: 100,
  attachmentsMax: 20,
  headersMax: 64,
  headerLengthMax: 4096,
  /** Different servers or credentials that one tenant has open through one connector. */
  connectionsMax: 16,
  connectMs: 10_000,
  idleMs: 30_000,
  /** For a goodbye to a server, after which the sockets are cut. */
  goodbyeMs: 2000,
} as const;
