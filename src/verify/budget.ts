// Bounds the time and memory of a check, and shares the thread with running instances.
import { type CheckOptions, TidemillError } from '../protocol/index.js';

export const CHECK_LIMITS = {
  /** For each file, unless the caller says otherwise. */
  statesMax: 200_000,
  /** What a file still gets when the time is up, so that one hard file does not cost the others their verdict. */
  statesWhenLate: 2000,
  /** How much further a scope is searched once it has an error. */
  statesAfterError: 2000,
  /** A run that piles more tokens on one element is not followed. */
  tokensPerPlaceMax: 32,
  /** The ways in which one scope can end that are followed further. */
  outcomesMax: 256,
  /** For each process. Findings after so many steps have none. */
  stepsMax: 20_000,
  /** For each file. Errors are kept first. */
  findingsMax: 1000,
} as const;

const TURN_MS = 4;
/** So many tokens or table entries take about the memory of one small state. */
const ENTRIES_PER_STATE = 32;

export class Budget {
  private spent = 0;
  private readonly statesMax: number;
  private readonly deadline: number;
  private turnBegan = performance.now();

  constructor({ statesMax = CHECK_LIMITS.statesMax, timeoutMs = Infinity }: CheckOptions = {}) {
    if (!(statesMax >= 1) || !(timeoutMs >= 0))
      throw new TidemillError('INVALID_ARGUMENT', 'statesMax must be at least 1, and timeoutMs at least 0');
    this.statesMax = statesMax;
    this.deadline = this.turnBegan + timeoutMs;
  }

  beginFile(): void {
    this.spent = 0;
  }

  spend(states: number, entries = 0): void {
    this.spent += states + entries / ENTRIES_PER_STATE;
  }

  get isSpent(): boolean {
    const isLate = this.turnBegan >= this.deadline;
    return this.spent >= this.statesMax || (isLate && this.spent >= CHECK_LIMITS.statesWhenLate);
  }

  /** Ask often, and `await pause()` if so. */
  get isTurnOver(): boolean {
    return performance.now() - this.turnBegan >= TURN_MS;
  }

  async pause(): Promise<void> {
    await new Promise((resolve) => setImmediate(resolve));
    this.turnBegan = performance.now();
  }
}
