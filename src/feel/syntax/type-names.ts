import { syntaxError } from '../error.js';
import { FEEL_LIMITS } from '../limits.js';

export interface TypeNode {
  readonly name: string;
  /** The `T` of `list<T>` and `range<T>`. */
  readonly item?: TypeNode;
  /** The entries of `context<a: T>`. */
  readonly entries?: ReadonlyMap<string, TypeNode>;
}

const TYPE_NAME =
  /\s*((?:date\s+(?:and\s+)?time|(?:days\s+and\s+time|years\s+and\s+months)\s+duration|(?:day-time|year-month)-duration)\b|[\p{L}_][\p{L}\p{N}_.]*)/uy;
/** Names from earlier versions of Camunda. */
const ALIASES = new Map([
  ['date time', 'date and time'],
  ['day-time-duration', 'days and time duration'],
  ['year-month-duration', 'years and months duration'],
]);
const ENTRY_NAME = /\s*([\p{L}_][\p{L}\p{N}_ ]*):/uy;
const OPEN = /\s*(<)/y;
const CLOSE = /\s*(>)/y;
const COMMA = /\s*(,)/y;
const ARROW = /\s*(->)/y;

/** Reads one type. The grammar's own rule misses bare `function`, `range<T>` and `date and time`. */
export class TypeReader {
  constructor(
    private readonly source: string,
    public position: number,
  ) {}

  read(depth = 0): TypeNode {
    if (depth > FEEL_LIMITS.bracketDepthMax) {
      throw syntaxError(
        `Types are nested more than ${FEEL_LIMITS.bracketDepthMax} deep`,
        this.source,
        this.position,
      );
    }
    const written = this.expect(TYPE_NAME, 'a type').replace(/\s+/g, ' ');
    const name = ALIASES.get(written) ?? written;
    if (!['list', 'range', 'context', 'function'].includes(name) || !this.take(OPEN)) return { name };
    if (name === 'context') return { name, entries: this.entries(depth + 1) };
    if (name === 'function') {
      this.skipSignature(depth + 1);
      return { name };
    }
    const item = this.read(depth + 1);
    this.expect(CLOSE, "'>'");
    return { name, item };
  }

  private entries(depth: number): Map<string, TypeNode> {
    const entries = new Map<string, TypeNode>();
    do entries.set(this.expect(ENTRY_NAME, 'an entry').trim(), this.read(depth));
    while (this.take(COMMA));
    this.expect(CLOSE, "'>'");
    return entries;
  }

  /** A function declares no result type, so a signature cannot be checked against it. */
  private skipSignature(depth: number): void {
    if (!this.take(CLOSE)) {
      do this.read(depth);
      while (this.take(COMMA));
      this.expect(CLOSE, "'>'");
    }
    this.expect(ARROW, "'->'");
    this.read(depth);
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    const text = pattern.exec(this.source)?.[1];
    if (text !== undefined) this.position = pattern.lastIndex;
    return text;
  }

  private expect(pattern: RegExp, what: string): string {
    const text = this.take(pattern);
    if (text === undefined) throw syntaxError(`Expected ${what}`, this.source, this.position);
    return text;
  }
}
