/** docs/tasks.md lists them for users. */
export const TASK_LIMITS = {
  commentLengthMax: 4000,
  commentsMax: 200,
  fileBytesMax: 10 * 1024 * 1024,
  filesMax: 20,
  /** People who have handed a task on and not yet had it back. */
  delegatorsMax: 10,
  delegatesShownMax: 50,
  /** Of one reminder or escalation. */
  recipientsMax: 50,
  /** Values in one submitted form, with each row of its lists. */
  formValuesMax: 10_000,
  formProblemsMax: 100,
} as const;
