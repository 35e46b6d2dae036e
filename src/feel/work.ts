// The work that the running evaluation may still do. Evaluation never awaits, so one counter serves them all,
// and an expression that neither loops nor builds anything never touches it.
import { FeelError } from './error.js';
import { FEEL_LIMITS } from './limits.js';

const CHARACTERS_PER_STEP = 16;

const meter = { stepsLeft: FEEL_LIMITS.stepsMax as number };

export function spend(steps: number): void {
  if ((meter.stepsLeft -= steps) < 0) {
    throw new FeelError(`The expression needs more than ${FEEL_LIMITS.stepsMax} steps of work`);
  }
}

/** For copying or scanning text natively. Call it before making a string, so that a huge one is never made. */
export function spendOnText(length: number): void {
  if (length >= CHARACTERS_PER_STEP) spend(Math.floor(length / CHARACTERS_PER_STEP));
}

/** Runs with a fresh allowance. It nests, because a host's `lookup` may itself evaluate an expression. */
export function metered<A, B, R>(run: (first: A, second: B) => R, first: A, second: B): R {
  const outer = meter.stepsLeft;
  meter.stepsLeft = FEEL_LIMITS.stepsMax;
  try {
    return run(first, second);
  } catch (error) {
    // Recursion through a deeply nested body, or over a deeply nested value, can exhaust the stack first.
    if (error instanceof RangeError && error.message.includes('call stack')) {
      throw new FeelError('The expression or one of its values is nested too deeply');
    }
    throw error;
  } finally {
    meter.stepsLeft = outer;
  }
}
