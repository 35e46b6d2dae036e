/** docs/versions.md lists them for users. */
export const VERSION_LIMITS = {
  draftsPerTenantMax: 1000,
  lockMsDefault: 15 * 60_000,
  lockMsMax: 24 * 3_600_000,
  versionsPerPageDefault: 100,
  versionsPerPageMax: 1000,
  /** Errors are kept first. */
  findingsKeptMax: 200,
  /** Elements inside one another, in a file that is compared. */
  comparedDepthMax: 200,
} as const;
