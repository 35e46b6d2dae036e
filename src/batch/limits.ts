/** docs/batches.md lists these for users. */
export const BATCH_LIMITS = {
  /** In a list. A filter may take any number of instances. */
  keysMax: 100_000,
  /** Batches of one tenant that have not ended. */
  openBatchesMax: 100,
  ratePerSecondMax: 1_000_000,
  /** A preview begins no further page after this long. */
  previewMs: 10_000,
  /** A refusal's message is cut to this. */
  reasonLengthMax: 500,
  outcomesPageMax: 10_000,
  incidentGroupsMax: 1000,
} as const;
