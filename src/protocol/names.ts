import { TidemillError } from './errors.js';
import { LIMITS } from './limits.js';

export const DEFAULT_TENANT = '<default>';

// PostgreSQL refuses NUL in text, and both databases would change half a surrogate pair.
const UNSTORABLE = /[\0\p{Surrogate}]/u;

/** Whether text can be stored in an indexed column and come back unchanged. */
export function isName(text: unknown): text is string {
  return (
    typeof text === 'string' && text !== '' && text.length <= LIMITS.nameLengthMax && !UNSTORABLE.test(text)
  );
}

export function checkName(text: unknown, what: string): string {
  if (isName(text)) return text;
  throw new TidemillError(
    'INVALID_ARGUMENT',
    `${what} must be well-formed text of 1 to ${LIMITS.nameLengthMax} characters, without NUL`,
  );
}

/** Free text, such as a failure message, cut to its limit and made fit for a text column. */
export function storableText(text: string): string {
  return text.slice(0, LIMITS.errorMessageLengthMax).replace(new RegExp(UNSTORABLE, 'gu'), '\uFFFD');
}

/** As much of a text as an index holds. Whoever looks it up must then compare the whole. */
export function indexedText(text: string): string {
  return storableText(text.slice(0, LIMITS.nameLengthMax));
}
