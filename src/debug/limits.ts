/** docs/debugger.md lists these for users. */
export const DEBUG_LIMITS = {
  sessionsMax: 64,
  sessionsPerUserMax: 16,
  idleMs: 30 * 60_000,
  /** Of one session, with the history that it copied. */
  eventsMax: 100_000,
  eventBytesMax: 8 * 1024 * 1024,
  /** The files of one session. */
  sourceBytesMax: 8 * 1024 * 1024,
  findingStepsMax: 5000,
  /** Breakpoints, watches and mocks, each. */
  settingsMax: 100,
  expressionLengthMax: 2000,
  mockBytesMax: 1024 * 1024,
  /** Below the library's time-out, so that a long run is no error. */
  waitMsMax: 10_000,

  viewTokensMax: 1000,
  viewVariableBytesMax: 1024 * 1024,
  viewHistoryMax: 50,
};

export type DebugLimits = Readonly<typeof DEBUG_LIMITS>;
