/** docs/versions.md lists them for users. */
export const VERSION_LIMITS = {
  draftsPerTenantMax: 1000,
  lockMsDefault: 15 * 60_000,
  lockMsMax: 24 * 3_600_000,
  versionsPerPageDefault: 100,
  versionsPerPageMax: 1000,
  /** For each file of a deployment, and for a draft that is saved as a version. */
  quickCheckStatesMax: 20_000,
  /** After these times, each file that is left gets only a short search. */
  quickCheckMs: 250,
  fullCheckMs: 10_000,
  /** Full checks run one at a time. */
  checksWaitingMax: 32,
  /** Errors are kept first. */
  findingsKeptMax: 200,
  /** Elements inside one another, in a file that is compared. */
  comparedDepthMax: 200,
} as const;
