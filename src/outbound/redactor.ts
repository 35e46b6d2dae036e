// Blanks secrets in what comes back from outside, in the forms in which a remote usually repeats them.
import { isVariables, TidemillError, type Value } from '../protocol/index.js';
import { withTimeLimit } from './time-limit.js';

const BLANK = '***';
/** A shorter secret, such as a port, would be found inside most texts, so it counts only as a whole word. */
const PART_LENGTH_MIN = 6;
/** Long, repetitive secrets and a large answer could keep the search going for minutes. */
const SEARCH_MS_MAX = 2000;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

const XML_NAMES: Readonly<Record<string, string>> = {
  '&': 'amp',
  '<': 'lt',
  '>': 'gt',
  '"': 'quot',
  "'": 'apos',
};

/** The part of the base64 text that depends only on these bytes, at each of the three places where they can begin. */
function base64Forms(bytes: Buffer): string[] {
  const parts = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString('base64')
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  const forms = [bytes.toString('base64'), bytes.toString('base64').replace(/=+$/, ''), ...parts];
  return forms.flatMap((form) => [form, form.replaceAll('+', '-').replaceAll('/', '_')]);
}

/** Encoders disagree about which characters they escape, so each is tried alone: as a URL, JSON or XML has it. */
function spellingsOf(character: string): string[] {
  if (/[a-z\d]/i.test(character)) return [character];
  const bytes = Buffer.from(character);
  const point = character.codePointAt(0) as number;
  const percent = bytes.toString('hex').replace(/../g, '%$&');
  const units = Buffer.from(character, 'utf16le').swap16().toString('hex').replace(/..../g, '\\u$&');
  const escapes = [percent, percent.replaceAll('%', '%25'), units, `&#x${point.toString(16)};`];
  const spellings = [
    ...escapes,
    `&#${point};`,
    `&#0${point};`,
    `&${XML_NAMES[character] ?? `#${point}`};`,
    character === '/' ? '\\/' : JSON.stringify(character).slice(1, -1),
    character === ' ' ? '+' : bytes.toString('latin1'),
    character,
  ];
  return [...new Set(spellings)];
}

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** A pattern is made from no more than this, to stay within what the compiler of patterns takes. */
const PIECE_LENGTH = 256;

/**
 * The longest spelling that fits is taken for good. With a way back, a secret full of backslashes would take
 * exponential time.
 */
function inAnySpelling(characters: string[]): string {
  let groups = 0;
  const parts = characters.map((character) => {
    const spellings = spellingsOf(character).sort((a, b) => b.length - a.length);
    return spellings.length === 1 ? character : `(?=(${spellings.map(escaped).join('|')}))(?:\\${++groups})`;
  });
  return parts.join('');
}

function patternsOf(form: string): RegExp[] {
  const characters = Array.from(form);
  const sources = new Set<string>();
  // The last piece overlaps the one before, so that none is short enough to match by chance.
  const last = Math.max(0, characters.length - PIECE_LENGTH);
  for (let at = 0; at < characters.length; at += PIECE_LENGTH) {
    const piece = characters.slice(Math.min(at, last), at + PIECE_LENGTH);
    const text = piece.join('');
    sources.add(inAnySpelling(piece));
    // A secret that itself looks like an escape misleads that pattern.
    if (/[\\%&]/.test(text))
      for (const plain of [text, encodeURIComponent(text.toWellFormed()), JSON.stringify(text).slice(1, -1)])
        sources.add(escaped(plain));
  }
  // Without regard to case, as a host name or an escape may come back in either.
  return [...sources].map((source) => new RegExp(source, 'gi'));
}

interface Sought {
  readonly pattern: RegExp;
  readonly isWord: boolean;
}

/** Making a secret's patterns costs far more than a call, so those of recent secrets are kept. */
const RECENT_MAX = 200;
const recent = new Map<string, Sought[]>();

function soughtFor(secret: string): Sought[] {
  const known = recent.get(secret);
  if (known) return known;
  const bytes = Buffer.from(secret);
  const isWord = secret.length < PART_LENGTH_MIN;
  const encoded = [...base64Forms(bytes), bytes.toString('hex')].filter(
    ({ length }) => length >= PART_LENGTH_MIN,
  );
  const sought = [...new Set([secret, secret.trim(), ...encoded])]
    .filter((form) => form !== '')
    .flatMap((form) =>
      patternsOf(form).map((pattern) => ({ pattern, isWord: isWord && !encoded.includes(form) })),
    );
  if (recent.size >= RECENT_MAX) recent.delete(recent.keys().next().value as string);
  recent.set(secret, sought);
  return sought;
}

export class Redactor {
  private readonly secrets = new Set<string>();

  /** Also for what is made from a secret, such as an access token. */
  add(secret: string): void {
    this.secrets.add(secret);
  }

  /** A text that takes too long to search is blanked whole. */
  text(text: string): string {
    try {
      return this.value(text);
    } catch {
      return BLANK;
    }
  }

  /** In names, texts and bytes. A number that is a long secret becomes a blank too. */
  value<T extends Value>(value: T): T {
    if (this.secrets.size === 0) return value;
    try {
      return withTimeLimit(SEARCH_MS_MAX, () => this.walk(value) as T);
    } catch {
      throw new TidemillError('DEADLINE_EXCEEDED', 'The answer took too long to search for secrets');
    }
  }

  private blank(text: string): string {
    // All are found before any is blanked, since one secret may hold or overlap another.
    const spans: [start: number, end: number][] = [];
    for (const secret of this.secrets) {
      if (text.length < Math.min(secret.trim().length, PART_LENGTH_MIN)) continue;
      for (const { pattern, isWord } of soughtFor(secret)) {
        // A search that was stopped leaves its place behind.
        pattern.lastIndex = 0;
        for (let found; (found = pattern.exec(text));) {
          const end = pattern.lastIndex;
          if (isWord && WORD_CHARACTER.test(text.charAt(found.index - 1) + text.charAt(end))) continue;
          spans.push([found.index, end]);
        }
      }
    }
    let result = '';
    let done = 0;
    for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
      if (start > done || result === '') result += text.slice(done, start) + BLANK;
      done = Math.max(done, end);
    }
    return result + text.slice(done);
  }

  private walk(value: Value): Value {
    if (typeof value === 'string') return this.blank(value);
    if (Array.isArray(value)) return value.map((item) => this.walk(item));
    if (value instanceof Uint8Array)
      return new Uint8Array(Buffer.from(this.blank(Buffer.from(value).toString('latin1')), 'latin1'));
    if (isVariables(value))
      return Object.fromEntries(
        Object.entries(value).map(([name, item]) => [this.blank(name), this.walk(item)]),
      );
    if (typeof value !== 'number' && typeof value !== 'bigint') return value;
    const digits = String(value);
    return digits.length >= PART_LENGTH_MIN && this.secrets.has(digits) ? BLANK : value;
  }
}
