// The arithmetic operators, over every type that has them.
import {
  addNumbers,
  divideNumbers,
  isNumeric,
  multiplyNumbers,
  negateNumber,
  raiseNumber,
  subtractNumbers,
} from './numbers.js';
import { wrongType } from './reasons.js';
import {
  addTemporals,
  divideDuration,
  isDuration,
  multiplyDuration,
  negateDuration,
  ratioOfDurations,
  subtractTemporals,
} from './temporal/arithmetic.js';
import { asTemporal } from './temporal/host.js';
import type { FeelValue } from './values.js';
import { spendOnText } from './work.js';

export function add(left: FeelValue, right: FeelValue): FeelValue {
  if (isNumeric(left) && isNumeric(right)) return addNumbers(left, right);
  if (typeof left === 'string' && typeof right === 'string') {
    // Joining copies nothing, and whatever reads the result pays for its length. This bounds that length.
    spendOnText(Math.min(left.length, right.length));
    return left + right;
  }
  const first = asTemporal(left);
  const second = asTemporal(right);
  const sum = first && second ? addTemporals(first, second) : undefined;
  return sum === undefined ? wrongType('% cannot be added to %', right, left) : sum;
}

export function subtract(left: FeelValue, right: FeelValue): FeelValue {
  if (isNumeric(left) && isNumeric(right)) return subtractNumbers(left, right);
  const first = asTemporal(left);
  const second = asTemporal(right);
  const difference = first && second ? subtractTemporals(first, second) : undefined;
  return difference === undefined ? wrongType('% cannot be subtracted from %', right, left) : difference;
}

export function multiply(left: FeelValue, right: FeelValue): FeelValue {
  if (isNumeric(left) && isNumeric(right)) return multiplyNumbers(left, right);
  const duration = asTemporal(left) ?? asTemporal(right);
  const factor = isNumeric(left) ? left : right;
  if (isDuration(duration) && isNumeric(factor)) return multiplyDuration(duration, factor);
  return wrongType('% cannot be multiplied by %', left, right);
}

export function divide(left: FeelValue, right: FeelValue): FeelValue {
  if (isNumeric(left) && isNumeric(right)) return divideNumbers(left, right);
  const first = asTemporal(left);
  if (isDuration(first) && isNumeric(right)) return divideDuration(first, right);
  const second = asTemporal(right);
  const ratio = isDuration(first) && isDuration(second) ? ratioOfDurations(first, second) : undefined;
  return ratio === undefined ? wrongType('% cannot be divided by %', left, right) : ratio;
}

export function raise(left: FeelValue, right: FeelValue): FeelValue {
  if (isNumeric(left) && isNumeric(right)) return raiseNumber(left, right);
  return wrongType('% cannot be raised to the power of %', left, right);
}

export function negate(value: FeelValue): FeelValue {
  if (isNumeric(value)) return negateNumber(value);
  const duration = asTemporal(value);
  return isDuration(duration) ? negateDuration(duration) : wrongType('% cannot be negated', value);
}
