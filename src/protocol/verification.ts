// What a check of a model reports.
import type { Resource } from './definitions.js';

/** One move of a run. Moves that the engine makes by itself, such as passing a parallel gateway, are left out. */
export interface FindingStep {
  /**
   * `start`: an instance begins at this start event. `complete`: this activity ends.
   * `choose`: this gateway or activity takes `flowIds`. `fire`: this catch event happens.
   */
  action: 'start' | 'complete' | 'choose' | 'fire';
  elementId: string;
  flowIds?: string[];
}

export interface Finding {
  severity: 'error' | 'warning';
  code: string;
  processId: string | null;
  elementId: string | null;
  message: string;
  /** A run that shows it, for a finding about behaviour. */
  steps: FindingStep[];
}

export type Verdict = 'sound' | 'unsound' | 'not proven';

export interface CheckReport {
  file: string;
  processes: string[];
  verdict: Verdict;
  problems: Finding[];
}

export interface CheckOperations {
  check(input: { resources: Resource[] }): CheckReport[];
}
