import type { JobDecision } from '../protocol/index.js';

export interface JobResultFields extends Omit<JobDecision, 'activateElements'> {
  variables?: object;
  activateElements?: { elementId: string; variables?: object }[];
}

/** Returned by a task listener, or by the worker of an ad-hoc sub-process, to decide more than variables. */
export class JobResult {
  readonly variables: object | undefined;
  readonly decision: Omit<JobResultFields, 'variables'>;

  constructor({ variables, ...decision }: JobResultFields) {
    this.variables = variables;
    this.decision = decision;
  }
}
