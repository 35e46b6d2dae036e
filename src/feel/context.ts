import type { FeelValue } from './values.js';

/** All that an expression knows of the world. */
export interface Context {
  /** Undefined if there is no such variable. */
  lookup(name: string): FeelValue | undefined;
  /** Epoch milliseconds. */
  readonly now: number;
  /** At least 0 and less than 1. */
  random(): number;
}
