/** For each tenant. docs/organisation.md lists them for users. */
export const ORG_LIMITS = {
  /** Those that are written off count too, since they stay in memory. */
  recordsMax: { user: 100_000, unit: 10_000, position: 50_000, group: 10_000 },
  unitDepthMax: 32,
  /** The roles, groups, positions or units of one record. */
  listLengthMax: 100,
  pageSizeMax: 1000,
  lookUpsMax: 100,
  holdersShownMax: 20,
  workHistoryChangesMax: 1000,
  /** Changes that wait for their turn, the running one included. */
  waitingChangesMax: 1000,
  /** An import holds a whole file while it waits, so it counts as this many changes. */
  importWeight: 250,
  /** Lines of CSV, or records of JSON. */
  importRowsMax: 200_000,
  /** The changes, and the problems, that an import's report lists. */
  reportItemsMax: 10_000,
} as const;
