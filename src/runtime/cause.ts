import { createHash } from 'node:crypto';
import type { Incident } from '../engine/index.js';

const CAUSE_LENGTH = 16;
/** Ids, amounts, times and addresses: any word with a digit or an `@` in it. */
const DATA = /[^\s\d@]*[\d@]\S*/g;
/** An HTTP status says what went wrong, so it is no mere datum. */
const STATUS = /(?<=\b(?:status|code|http)\W{1,3})[1-5]\d\d\b/i;

/** The same for incidents of one process, element and type whose messages differ only in their data. */
export function causeOf({ token, errorType, message }: Incident): string {
  const [line = ''] = message.slice(0, 300).split('\n');
  const pattern = line.replace(DATA, '#').replace(/"[^"]*"/g, '#');
  const parts = [token.definition.process.id, token.element.id, errorType, pattern, STATUS.exec(line)?.[0]];
  return createHash('sha256').update(parts.join('\0')).digest('hex').slice(0, CAUSE_LENGTH);
}
