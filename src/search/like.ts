// `$like` patterns: `*` is any text, `?` is one character, and a backslash takes the next character literally.

const ANY_TEXT = Symbol('*');
const ANY_CHARACTER = Symbol('?');

type Piece = string | typeof ANY_TEXT | typeof ANY_CHARACTER;

function piecesOf(pattern: string): Piece[] {
  return Array.from(pattern.matchAll(/\\(.)|./gsu), ([whole, escaped]) => {
    if (escaped !== undefined) return escaped;
    if (whole === '*') return ANY_TEXT;
    return whole === '?' ? ANY_CHARACTER : whole;
  });
}

/** Text that stands for itself in a pattern with `escape '!'`. */
export function escapeSqlLike(text: string): string {
  return text.replace(/[%_!]/g, '!$&');
}

export function toSqlLike(pattern: string): string {
  return piecesOf(pattern)
    .map((piece) => {
      if (typeof piece === 'string') return escapeSqlLike(piece);
      return piece === ANY_TEXT ? '%' : '_';
    })
    .join('');
}

/** Finds the parts between the stars in turn. One expression with a `.*` for each could backtrack for ever. */
export function compileLike(pattern: string): (text: string) => boolean {
  const sources: string[] = [];
  let source = '^';
  for (const piece of piecesOf(pattern)) {
    if (piece === ANY_TEXT) {
      sources.push(source);
      source = '';
    } else {
      source += piece === ANY_CHARACTER ? '.' : `\\u{${(piece.codePointAt(0) ?? 0).toString(16)}}`;
    }
  }
  const parts = [...sources, `${source}$`].map((part) => new RegExp(part, 'gsu'));
  return (text) => {
    let position = 0;
    for (const part of parts) {
      part.lastIndex = position;
      if (!part.test(text)) return false;
      position = part.lastIndex;
    }
    return true;
  };
}
