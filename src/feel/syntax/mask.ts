// The grammar tells names from keywords by looking at the variables in scope, and accepts backticks in few
// places. So it is given a mask of the source, of the same length, in which every name and type is a run of
// underscores and every comment is blank. Names are then read from the source at the tree's positions.
import { syntaxError } from '../error.js';
import { FEEL_LIMITS } from '../limits.js';
import { type TypeNode, TypeReader } from './type-names.js';

export interface Mask {
  readonly text: string;
  /** Keyed by the position at which each ends. */
  readonly types: ReadonlyMap<number, TypeNode>;
}

interface Bracket {
  readonly role: 'context' | 'parameters' | 'other';
  hasDots: boolean;
}

const NAME_START = String.raw`\p{L}\p{Nl}\p{Extended_Pictographic}_$?`;
const NAME_PART = String.raw`\p{M}\p{N}·${NAME_START}`;
const BLANK = /\s+|\/\/.*|\/\*[^]*?\*\//y;
const STRING = /"[^"\\]*(?:\\[^][^"\\]*)*"/y;
const BACKTICKED = /`[^`]+`/y;
const NUMBER = /(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?/y;
const WORD = new RegExp(`[${NAME_START}][${NAME_PART}]*`, 'uy');
const KEY = new RegExp(`[${NAME_PART}](?:[${NAME_PART} './*+-]*[${NAME_PART}'])?(?=\\s*:)`, 'uy');
const FUNCTION_WITH_KEYWORD =
  /(?:date\s+and\s+time|years\s+and\s+months\s+duration|get\s+or\s+else)(?=\s*\()/y;
const SYMBOL = /\.\.|[<>!]=|[^]/y;
const COMPARATORS = new Set(['=', '!=', '<', '<=', '>', '>=']);
const CALL = /\(/y;
const AFTER_INTERVAL = /$|[,)\]}]|(?:and|or|then|else|return|satisfies)\b/y;
const LITERALS = new Set(['null', 'true', 'false']);

class Masker {
  private readonly parts: string[] = [];
  private readonly types = new Map<number, TypeNode>();
  private readonly brackets: Bracket[] = [];
  private position = 0;
  /** The last token that was not blank, as masked. */
  private previous = '';
  private afterOperand = false;

  constructor(private readonly source: string) {}

  run(): Mask {
    while (this.position < this.source.length) {
      const blank = this.match(BLANK, this.position);
      if (blank === undefined) {
        this.token();
      } else {
        this.parts.push(' '.repeat(blank.length));
        this.position += blank.length;
      }
    }
    return { text: this.parts.join(''), types: this.types };
  }

  private token(): void {
    const { source, position, previous } = this;
    if (previous === 'of' || (previous === ':' && this.brackets.at(-1)?.role === 'parameters')) {
      this.type();
      return;
    }
    const masked = this.wordOrLiteral();
    if (masked !== undefined) this.emit(masked, !/^[a-z]/.test(masked) || LITERALS.has(masked));
    else if (source.startsWith('/*', position)) throw syntaxError('Unclosed comment', source, position);
    else if (source[position] === '"') throw syntaxError('Unclosed string', source, position);
    else this.symbol(this.match(SYMBOL, position) ?? '');
  }

  /** Masks the name, keyword, string or number that comes next. Only keywords keep their letters. */
  private wordOrLiteral(): string | undefined {
    const { position, previous } = this;
    const startsEntry = this.brackets.at(-1)?.role === 'context' && (previous === '{' || previous === ',');
    const name =
      (startsEntry ? this.match(KEY, position) : undefined) ??
      this.match(BACKTICKED, position) ??
      this.match(FUNCTION_WITH_KEYWORD, position);
    if (name !== undefined) return '_'.repeat(name.length);
    const word = this.match(WORD, position);
    if (word !== undefined) return this.isKeyword(word) ? word : '_'.repeat(word.length);
    const string = this.match(STRING, position);
    return string === undefined ? this.match(NUMBER, position) : `"${'_'.repeat(string.length - 2)}"`;
  }

  private isKeyword(word: string): boolean {
    if (this.previous === '.') return false;
    switch (word) {
      case 'and':
      case 'or':
        // Both are also functions on lists.
        return this.afterOperand || !this.isNext(CALL, word);
      case 'between':
      case 'instance':
        return this.afterOperand;
      case 'of':
        return this.previous === 'instance';
      case 'not':
        return this.previous === '';
      case 'function':
        return this.isNext(CALL, word);
      case 'for':
      case 'some':
      case 'every':
        return !this.afterOperand && (this.isNext(WORD, word) || this.isNext(BACKTICKED, word));
      case 'if':
      case 'then':
      case 'else':
      case 'in':
      case 'return':
      case 'satisfies':
        return true;
      default:
        return LITERALS.has(word);
    }
  }

  private type(): void {
    const reader = new TypeReader(this.source, this.position);
    const type = reader.read();
    this.types.set(reader.position, type);
    this.emit('_'.repeat(reader.position - this.position), true);
  }

  private symbol(symbol: string): void {
    // The grammar would accept `a == b` and `a <> b`, as comparing `a` with a range.
    if (COMPARATORS.has(symbol) && COMPARATORS.has(this.previous)) {
      throw syntaxError(`Unexpected '${symbol}' after '${this.previous}'`, this.source, this.position);
    }
    const innermost = this.brackets.at(-1);
    if (symbol === '..' && innermost) innermost.hasDots = true;
    // An interval may turn its brackets outwards, as in `]1..5[`.
    const isTurned =
      symbol === '['
        ? this.afterOperand && innermost?.hasDots === true && this.isNext(AFTER_INTERVAL, symbol)
        : symbol === ']' && !this.afterOperand && this.previous !== '[';
    const opens = isTurned ? symbol === ']' : '([{'.includes(symbol);
    const closes = isTurned ? symbol === '[' : ')]}'.includes(symbol);
    if (opens) this.open(symbol);
    if (symbol === ']' && this.previous === '[') {
      // The grammar would also try this `]` as the start of an interval, and lose its way in `[[[]]]`.
      this.parts[this.parts.lastIndexOf('[')] = '{';
      this.brackets.pop();
      this.emit('}', true);
      return;
    }
    const closed = closes ? this.brackets.pop() : undefined;
    this.emit(symbol, closes && closed?.role !== 'parameters');
  }

  private open(symbol: string): void {
    if (this.brackets.length === FEEL_LIMITS.bracketDepthMax) {
      const problem = `Brackets are nested more than ${FEEL_LIMITS.bracketDepthMax} deep`;
      throw syntaxError(problem, this.source, this.position);
    }
    const role = symbol === '{' ? 'context' : this.previous === 'function' ? 'parameters' : 'other';
    this.brackets.push({ role, hasDots: false });
  }

  private emit(masked: string, endsOperand: boolean): void {
    this.parts.push(masked);
    this.position += masked.length;
    this.previous = masked;
    this.afterOperand = endsOperand;
  }

  private isNext(pattern: RegExp, current: string): boolean {
    let position = this.position + current.length;
    for (let blank; (blank = this.match(BLANK, position)) !== undefined;) position += blank.length;
    return this.match(pattern, position) !== undefined;
  }

  private match(pattern: RegExp, position: number): string | undefined {
    pattern.lastIndex = position;
    return pattern.exec(this.source)?.[0];
  }
}

export function mask(source: string): Mask {
  return new Masker(source).run();
}
