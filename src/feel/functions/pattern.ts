// The string functions that take a regular expression.
import type { Matcher } from 're2js';
import { nullBecause } from '../reasons.js';
import { joinText } from '../text.js';
import { spend } from '../work.js';
import { forEachMatch } from './regex.js';
import { type BuiltIn, define, optional, text } from './signature.js';

/** As in Java: `$1`, `${name}`, and a backslash before a character that is meant literally. */
const REFERENCE = /\\([^])|\$(\d+)|\$\{(\w+)\}|[\\$]/g;

/** Literal text, or the number of a group. */
type Piece = string | number;

function parseReplacement(replacement: string, match: Matcher): Piece[] | null {
  spend(replacement.length);
  const pieces: Piece[] = [];
  let from = 0;
  for (const { 0: whole, 1: literal, 2: digits, 3: name, index } of replacement.matchAll(REFERENCE)) {
    pieces.push(replacement.slice(from, index));
    from = index + whole.length;
    if (literal !== undefined) {
      pieces.push(literal);
    } else if (digits !== undefined && Number(digits.charAt(0)) <= match.groupCount()) {
      // `$12` is group 1 and then a 2, unless there are twelve groups.
      let length = 1;
      while (length < Math.min(digits.length, 4) && Number(digits.slice(0, length + 1)) <= match.groupCount())
        length++;
      pieces.push(Number(digits.slice(0, length)), digits.slice(length));
    } else if (name !== undefined && Object.hasOwn(match.namedGroups, name)) {
      pieces.push(match.namedGroups[name] ?? 0);
    } else {
      return nullBecause('the replacement refers to a group that the pattern does not have');
    }
  }
  return [...pieces, replacement.slice(from)];
}

function replace(input: string, pattern: string, replacement: string, flags: string | null): string | null {
  const parts: string[] = [];
  let from = 0;
  let pieces: Piece[] | null | undefined;
  const isValid = forEachMatch(input, pattern, flags ?? '', (match) => {
    pieces ??= parseReplacement(replacement, match);
    if (!pieces) return false;
    spend(pieces.length);
    parts.push(input.slice(from, match.start()));
    from = match.end();
    for (const piece of pieces) parts.push(typeof piece === 'string' ? piece : (match.group(piece) ?? ''));
    return true;
  });
  return isValid && pieces !== null ? joinText([...parts, input.slice(from)], '') : null;
}

function split(string: string, delimiter: string): string[] | null {
  const parts: string[] = [];
  let from = 0;
  const isValid = forEachMatch(string, delimiter, '', (match) => {
    // As in Java, an empty match at the very start makes no empty first part.
    if (match.end() > 0) parts.push(string.slice(from, match.start()));
    from = match.end();
    return true;
  });
  return isValid ? [...parts, string.slice(from)] : null;
}

function extract(string: string, pattern: string): string[] | null {
  const found: string[] = [];
  const isValid = forEachMatch(string, pattern, '', (match) => {
    found.push(string.slice(match.start(), match.end()));
    return true;
  });
  return isValid ? found : null;
}

function matches(input: string, pattern: string, flags: string | null): boolean | null {
  let isFound = false;
  const isValid = forEachMatch(input, pattern, flags ?? '', () => {
    isFound = true;
    return false;
  });
  return isValid ? isFound : null;
}

export const PATTERN_FUNCTIONS: readonly BuiltIn[] = [
  define('matches', [text('input'), text('pattern'), optional(text('flags'))], matches),
  define('replace', [text('input'), text('pattern'), text('replacement'), optional(text('flags'))], replace),
  define('split', [text('string'), text('delimiter')], split),
  define('extract', [text('string'), text('pattern')], extract),
];
