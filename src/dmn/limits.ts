/** Bounds on one file and one evaluation. docs/dmn.md lists them for users. */
export const DMN_LIMITS = {
  /** Boxed expressions inside one another, and likewise item definitions. */
  nestingDepthMax: 64,
  /** Elements in one chain of requirements. */
  requirementDepthMax: 200,
  /** Calls of knowledge models and boxed functions that have not yet returned. */
  callDepthMax: 100,
  /** Cells, boxes and type checks in one evaluation. FEEL meters the inside of each expression. */
  stepsMax: 2_000_000,
  /** Inputs and rules that one decision records of tables other than its own, which may run in a loop. */
  nestedRecordsMax: 1000,
} as const;
