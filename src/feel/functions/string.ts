import type { Context } from '../context.js';
import { nullBecause } from '../reasons.js';
import { formatValue, joinText } from '../text.js';
import { spend, spendOnText } from '../work.js';
import { type BuiltIn, define, integer, kind, listOf, optional, text } from './signature.js';

const SURROGATE = /[\ud800-\udfff]/;
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;
/** V8 searches in linear time for text up to this long. For longer text it may take the product of the lengths. */
const LINEAR_SEARCH_MAX = 250;
const BUFFER_STEPS = 5;
const UUID_STEPS = 25;

const bytes = kind('binary', (value) => (value instanceof Uint8Array ? value : undefined));
const strings = listOf('strings', (item) => item === null || typeof item === 'string');

/** Indexable by character, so that an emoji counts as one. */
function characters(string: string): string | string[] {
  if (!SURROGATE.test(string)) return string;
  spend(string.length);
  return Array.from(string);
}

function substring(string: string, position: number, length: number | null): string | null {
  if (position === 0) return nullBecause('positions in a string start at 1');
  const all = characters(string);
  const start = position < 0 ? Math.max(all.length + position, 0) : position - 1;
  const part = all.slice(start, length === null ? undefined : start + Math.max(length, 0));
  return typeof part === 'string' ? part : part.join('');
}

function find(string: string, match: string): number {
  if (match.length > LINEAR_SEARCH_MAX)
    spendOnText((Math.max(string.length - match.length, 0) * match.length) / 16);
  return string.indexOf(match);
}

/** Changing the case of text beyond Latin-1 is slow, and can make it three times as long. */
function recasing(string: string): string {
  spendOnText(3 * string.length);
  return string;
}

/** Version 4, from the context's randomness so that a seed replays it. */
function uuid(context: Context): string {
  spend(UUID_STEPS);
  let hex = '';
  while (hex.length < 32) {
    hex += Math.floor(context.random() * 2 ** 32)
      .toString(16)
      .padStart(8, '0');
  }
  const variant = (8 + (parseInt(hex.charAt(16), 16) & 3)).toString(16);
  return [
    hex.slice(0, 8),
    hex.slice(8, 12),
    `4${hex.slice(13, 16)}`,
    variant + hex.slice(17, 20),
    hex.slice(20, 32),
  ].join('-');
}

function toBase64(string: string): string {
  spend(BUFFER_STEPS);
  spendOnText(3 * string.length);
  return formatValue(Buffer.from(string));
}

function fromBase64(encoded: string): string | null {
  spend(BUFFER_STEPS);
  spendOnText(encoded.length);
  const isValid =
    BASE64.test(encoded) && (encoded.endsWith('=') ? encoded.length % 4 === 0 : encoded.length % 4 !== 1);
  return isValid
    ? Buffer.from(encoded, 'base64').toString()
    : nullBecause('from base64() was given text that is not Base64');
}

export const STRING_FUNCTIONS: readonly BuiltIn[] = [
  define('substring', [text('string'), integer('start position'), optional(integer('length'))], substring),
  define('string length', [text('string')], (string) => characters(string).length),
  define('upper case', [text('string')], (string) => recasing(string).toUpperCase()),
  define('lower case', [text('string')], (string) => recasing(string).toLowerCase()),
  define('substring before', [text('string'), text('match')], (string, match) =>
    string.slice(0, Math.max(find(string, match), 0)),
  ),
  define('substring after', [text('string'), text('match')], (string, match) => {
    const index = find(string, match);
    return index < 0 ? '' : string.slice(index + match.length);
  }),
  define('contains', [text('string'), text('match')], (string, match) => find(string, match) >= 0),
  define('starts with', [text('string'), text('match')], (string, match) => string.startsWith(match)),
  define('ends with', [text('string'), text('match')], (string, match) => string.endsWith(match)),
  define('trim', [text('string')], (string) => string.trim()),
  define('is blank', [text('string')], (string) => string.trim() === ''),
  define(
    'string join',
    [strings('list'), optional(text('delimiter')), optional(text('prefix')), optional(text('suffix'))],
    (parts, delimiter, prefix, suffix) =>
      (prefix ?? '') +
      joinText(
        parts.filter((part) => part !== null),
        delimiter ?? '',
      ) +
      (suffix ?? ''),
  ),
  define('uuid', [], uuid),
  define('to base64', [text('value')], toBase64),
  define('to base64', [bytes('value')], formatValue),
  define('from base64', [text('value')], fromBase64),
];
