// Regular expressions by RE2, which never backtracks without bound.
import { createRequire } from 'node:module';
import type { Matcher, RE2JS } from 're2js';
import { FeelError } from '../error.js';
import { FEEL_LIMITS } from '../limits.js';
import { nullBecause } from '../reasons.js';
import { spend, spendOnText } from '../work.js';

/** The sizes of all cached programs together, with an overhead for each. */
const CACHE_SIZE_MAX = 100_000;
const PROGRAM_OVERHEAD = 200;
const COMPILE_STEPS = 200;
const COMPILE_STEPS_PER_CHARACTER = 200;
/** To ignore case, RE2 goes through a range character by character, and a range may span all of Unicode. */
const WIDE_RANGE_STEPS = 25_000;
const WIDE_RANGE = /-(?:\\x\{|[^\0-\u07ff])/g;
const SEARCH_STEPS = 20;
const TOKEN =
  /\\Q[^]*?(?:\\E|$)|\\[^]|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\[^]|[^\]\\])*\]?|\{(\d+)(?:,(\d*))?\}|[^]/g;

let library: typeof RE2JS | undefined;
/** Least recently used first. */
const cache = new Map<string, RE2JS>();
let cacheSize = 0;

function takeFromCache(key: string): RE2JS | undefined {
  const regex = cache.get(key);
  if (regex && cache.delete(key)) cacheSize -= PROGRAM_OVERHEAD + regex.programSize();
  return regex;
}

function putInCache(key: string, regex: RE2JS): void {
  cache.set(key, regex);
  cacheSize += PROGRAM_OVERHEAD + regex.programSize();
  while (cacheSize > CACHE_SIZE_MAX) takeFromCache(cache.keys().next().value ?? key);
}

/**
 * Text that charges for each character that the matcher reads. One search is linear, but finding every match
 * may read the rest of the text for each of them.
 */
class MeteredText extends String {
  private owed = 0;

  constructor(
    private readonly text: string,
    private readonly stepsPerRead: number,
  ) {
    super(text);
  }

  override charCodeAt(index: number): number {
    if ((this.owed += this.stepsPerRead) >= 1) {
      spend(Math.floor(this.owed));
      this.owed %= 1;
    }
    return this.text.charCodeAt(index);
  }

  override indexOf(search: string, from = 0): number {
    const index = this.text.indexOf(search, from);
    spendOnText(((index < 0 ? this.text.length : index) - from) * (1 + (search.length >> 6)));
    return index;
  }

  override substring(start: number, end?: number): string {
    return this.text.substring(start, end);
  }
}

/** The size of the program once counted repeats are written out, worked out without writing them out. */
function expandedSize(pattern: string): number {
  const outer: number[] = [];
  let size = 0;
  let last = 0;
  for (const [token, least, most] of pattern.matchAll(TOKEN)) {
    if (token === '(') {
      outer.push(size);
      size = last = 0;
    } else if (token === ')') {
      last = size + 1;
      size = last + (outer.pop() ?? 0);
    } else if (least === undefined) {
      last = token.startsWith('\\Q') ? token.length : 1;
      size += last;
    } else {
      // RE2 refuses a count above 1000.
      size += last * (Math.min(Math.max(Number(least), Number(most ?? 0), 1), 1001) - 1);
    }
  }
  return size;
}

/** The `x` flag, which RE2 lacks: outside a class, white space and `#` comments mean nothing. */
function withoutLayout(pattern: string): string {
  let inComment = false;
  return pattern.replace(TOKEN, (token) => {
    inComment = token === '#' || (inComment && !token.includes('\n'));
    return inComment || token.trim() === '' ? '' : token;
  });
}

function compile(pattern: string, flags: string): RE2JS | null {
  const source = flags.includes('x') ? withoutLayout(pattern) : pattern;
  const size = expandedSize(source);
  if (size > FEEL_LIMITS.patternSizeMax) {
    throw new FeelError(`A pattern's repeats expand to more than ${FEEL_LIMITS.patternSizeMax} parts`);
  }
  spend(COMPILE_STEPS + COMPILE_STEPS_PER_CHARACTER * source.length + 20 * size);
  if (flags.includes('i') || /\(\?[a-zU]*i/.test(source))
    spend(WIDE_RANGE_STEPS * (source.match(WIDE_RANGE)?.length ?? 0));
  // Most models have no pattern, and evaluation cannot await an import.
  library ??= (createRequire(import.meta.url)('re2js') as { RE2JS: typeof RE2JS }).RE2JS;
  const options =
    (flags.includes('i') ? library.CASE_INSENSITIVE : 0) |
    (flags.includes('s') ? library.DOTALL : 0) |
    (flags.includes('m') ? library.MULTILINE : 0);
  try {
    return library.compile(source, options);
  } catch {
    return nullBecause('the pattern is not valid, or uses lookaround or a back-reference');
  }
}

/** Calls `visit` at each match until it returns false. Gives false if the pattern or the flags are not valid. */
export function forEachMatch(
  text: string,
  pattern: string,
  flags: string,
  visit: (match: Matcher) => boolean,
): boolean {
  if (pattern.length > FEEL_LIMITS.patternLengthMax) {
    throw new FeelError(`A pattern is longer than ${FEEL_LIMITS.patternLengthMax} characters`);
  }
  if (!/^[smix]{0,8}$/.test(flags)) {
    nullBecause("a pattern's flags must be among s, m, i and x");
    return false;
  }
  const key = `${flags}/${pattern}`;
  // Out of the cache while in use: a search that a limit cuts short may leave it in any state.
  const regex = takeFromCache(key) ?? compile(pattern, flags);
  if (!regex) return false;
  const stepsPerRead = 0.25 + (regex.programSize() * (8 + regex.groupCount())) / 160;
  const matcher = regex.matcher(new MeteredText(text, stepsPerRead) as unknown as string);
  do spend(SEARCH_STEPS + (regex.programSize() >> 3));
  while (matcher.find() && visit(matcher));
  putInCache(key, regex);
  return true;
}
