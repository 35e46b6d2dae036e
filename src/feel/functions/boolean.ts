import { LIMITS } from '../../protocol/index.js';
import { isSame } from '../comparison.js';
import { FeelError } from '../error.js';
import { asTemporal } from '../temporal/host.js';
import { formatValue } from '../text.js';
import type { FeelValue } from '../values.js';
import { anything, type BuiltIn, define, entries, kind, optional, text } from './signature.js';

const boolean = kind('true or false', (value) => (typeof value === 'boolean' ? value : undefined));

function assert(value: FeelValue, condition: FeelValue, cause: FeelValue): FeelValue {
  if (condition === true) return value;
  const message = cause === null ? 'the condition is not met' : formatValue(cause);
  throw new FeelError(`Assertion failed: ${message.slice(0, LIMITS.errorMessageLengthMax)}`);
}

/** Stricter than `=`: one moment written in two zones is not the same value. */
function is(left: FeelValue, right: FeelValue): boolean {
  return isSame(left, right) && (!asTemporal(left) || formatValue(left) === formatValue(right));
}

export const BOOLEAN_FUNCTIONS: readonly BuiltIn[] = [
  define('not', [boolean('negand')], (negand) => !negand),
  define('is defined', [anything('value')], (value) => value !== null),
  define('is', [anything('value1'), anything('value2')], is),
  define('get or else', [anything('value'), anything('default')], (value, fallback) => value ?? fallback),
  define('assert', [anything('value'), anything('condition'), optional(anything('cause'))], assert),
  // Only marks a value as one that an AI agent supplies. The other arguments describe it to the agent.
  define(
    'fromAi',
    [
      anything('value'),
      optional(text('description')),
      optional(text('type')),
      optional(entries('schema')),
      optional(entries('options')),
    ],
    (value) => value,
  ),
];
