/** Bounds on one expression and one evaluation. docs/feel.md lists them for users. */
export const FEEL_LIMITS = {
  sourceLengthMax: 100_000,
  /** Brackets of any kind inside one another. */
  bracketDepthMax: 100,
  /** Expressions inside one another. Each operator of a chain such as `a + b + c` is one level. */
  nestingDepthMax: 500,
  /** Calls of functions written in FEEL that have not yet returned. */
  callDepthMax: 500,
  /** A step is priced to take at most about 200 ns and to keep at most about 50 bytes. */
  stepsMax: 5_000_000,
  patternLengthMax: 2000,
  /** Counted repeats multiply, so a short pattern can stand for a huge program. */
  patternSizeMax: 20_000,
  /** The reasons that `explain` lists. */
  reasonsMax: 10,
} as const;
