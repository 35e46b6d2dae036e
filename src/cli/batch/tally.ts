import type { Decimal, Value, Variables } from '../../protocol/index.js';
import { Count, Sum, type ValueCount } from './totals.js';

export const PROBLEMS_LISTED_MAX = 20;

export interface RowSuccess {
  line: number;
  status: 'started' | 'completed';
  key: string;
  duplicate: boolean;
  variables?: Variables;
}

export interface RowProblem {
  line: number;
  /** bad: not started. failed: an incident, or cancelled. unanswered: may or may not have started or ended. */
  status: 'bad' | 'failed' | 'unanswered';
  /** The instance, if it is known to have started. */
  key?: string;
  message: string;
}

/** What became of one row, as --output writes it. */
export type RowResult = RowSuccess | RowProblem;

/** As --json prints it. The five counts after `rows` add up to it. */
export interface Summary {
  rows: number;
  started: number;
  alreadyStarted: number;
  bad: number;
  failed: number;
  unanswered: number;
  completed: number;
  sums: Record<string, { total: Decimal; skipped: number }>;
  counts: Record<string, { values: ValueCount[]; others: number }>;
  /** The first few, by line. */
  problems: RowProblem[];
  /** Why the run ended before the file did. */
  stopped: string | null;
  seconds: number;
}

function valueOf(variables: Variables, name: string): Value | undefined {
  return Object.hasOwn(variables, name) ? variables[name] : undefined;
}

/** Keeps the figures of a run, in memory that does not grow with the file. */
export class Tally {
  readonly figures = {
    rows: 0,
    started: 0,
    alreadyStarted: 0,
    bad: 0,
    failed: 0,
    unanswered: 0,
    completed: 0,
  };
  private readonly startedAt = performance.now();
  private readonly problems: RowProblem[] = [];
  private readonly sums: [string, Sum][];
  private readonly counts: [string, Count][];

  constructor(summed: readonly string[], counted: readonly string[]) {
    this.sums = summed.map((name) => [name, new Sum()]);
    this.counts = counted.map((name) => [name, new Count()]);
  }

  get seconds(): number {
    return Math.round(performance.now() - this.startedAt) / 1000;
  }

  /** `repeated` marks a row whose instance an earlier row has already brought into the totals. */
  add(result: RowResult, repeated: boolean): void {
    this.figures.rows++;
    if ('message' in result) {
      this.figures[result.status]++;
      // Answers come out of order, and the list should begin at the top of the file.
      this.problems.splice(this.problems.findLastIndex(({ line }) => line < result.line) + 1, 0, result);
      if (this.problems.length > PROBLEMS_LISTED_MAX) this.problems.pop();
      return;
    }
    this.figures[result.duplicate ? 'alreadyStarted' : 'started']++;
    if (!result.variables || repeated) return;
    this.figures.completed++;
    for (const [name, sum] of this.sums) sum.add(valueOf(result.variables, name));
    for (const [name, count] of this.counts) count.add(valueOf(result.variables, name), result.line);
  }

  summarise(stopped: string | null): Summary {
    return {
      ...this.figures,
      sums: Object.fromEntries(this.sums.map(([name, { total, skipped }]) => [name, { total, skipped }])),
      counts: Object.fromEntries(this.counts.map(([name, { values, others }]) => [name, { values, others }])),
      problems: this.problems,
      stopped,
      seconds: this.seconds,
    };
  }
}
