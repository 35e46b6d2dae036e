// The state of one evaluation, and the names that a piece of logic sees.
import { type Context, FeelError, type FeelValue, toValue } from '../feel/index.js';
import type { EvaluatedDecision, Value } from '../protocol/index.js';
import { DMN_LIMITS } from './limits.js';

/** Compiled decision logic. */
export type Logic = (scope: Scope) => FeelValue;

/** A mistake in the model or its data. It ends the evaluation, which returns it as a `failure`. */
export class DecisionFailure extends Error {
  /** The knowledge model or boxed function that it happened in. */
  within: string | undefined;
}

/** FEEL does not know which cell it is in. Any other error is passed on as it is. */
export function located(error: unknown, place: string): unknown {
  return error instanceof FeelError ? new DecisionFailure(`${place} failed: ${error.message}`) : error;
}

export function stored(value: FeelValue, place: string): Value {
  try {
    return toValue(value);
  } catch (error) {
    throw located(error, place);
  }
}

export class Run {
  /** Of the decision whose logic is running. */
  record: EvaluatedDecision | undefined;
  callDepth = 0;
  private stepsLeft: number = DMN_LIMITS.stepsMax;

  spend(steps: number): void {
    if ((this.stepsLeft -= steps) < 0) {
      throw new DecisionFailure(`the evaluation needs more than ${DMN_LIMITS.stepsMax} steps of work`);
    }
  }
}

export interface Names {
  get(name: string): FeelValue | undefined;
}

export class Scope implements Context {
  readonly now: number;

  constructor(
    readonly run: Run,
    private readonly outer: Context,
    private readonly names?: Names,
  ) {
    this.now = outer.now;
  }

  lookup(name: string): FeelValue | undefined {
    const value = this.names?.get(name);
    return value === undefined ? this.outer.lookup(name) : value;
  }

  random(): number {
    return this.outer.random();
  }

  with(names: Names): Scope {
    return new Scope(this.run, this, names);
  }
}
