// What --sum and --count gather from the variables of finished instances.
import { Decimal, stringifyJson, type Value } from '../../protocol/index.js';

/** The shared decimal rounds to 34 digits, and a total must not round at all. */
const Exact = Decimal.clone({ precision: 1e9 });
const DECIMAL_TEXT = /^[+-]?\d+(\.\d+)?$/;

export const DISTINCT_VALUES_MAX = 50;
const VALUE_LENGTH_MAX = 100;

export class Sum {
  /** Instances in which the variable was missing or was not a number. */
  skipped = 0;
  private whole = 0n;
  private rest: Decimal = new Exact(0);

  /** Takes text such as "12.50" too, since that is how a CSV cell arrives. */
  add(value: Value | undefined): void {
    if (typeof value === 'bigint' || (typeof value === 'number' && Number.isSafeInteger(value))) {
      this.whole += BigInt(value);
    } else if (typeof value === 'number' || value instanceof Decimal) {
      this.rest = this.rest.plus(value);
    } else if (typeof value === 'string' && DECIMAL_TEXT.test(value)) {
      this.rest = this.rest.plus(value);
    } else {
      this.skipped++;
    }
  }

  get total(): Decimal {
    return this.rest.plus(this.whole.toString());
  }
}

export interface ValueCount {
  value: string;
  count: number;
  firstLine: number;
}

export class Count {
  /** Instances whose value came after the table was full. */
  others = 0;
  private readonly byValue = new Map<string, ValueCount>();

  add(value: Value | undefined, line: number): void {
    const text = (typeof value === 'string' ? value : stringifyJson(value ?? null)).slice(
      0,
      VALUE_LENGTH_MAX,
    );
    const entry = this.byValue.get(text);
    if (entry) {
      entry.count++;
      entry.firstLine = Math.min(entry.firstLine, line);
    } else if (this.byValue.size < DISTINCT_VALUES_MAX) {
      this.byValue.set(text, { value: text, count: 1, firstLine: line });
    } else {
      this.others++;
    }
  }

  /** The commonest first. */
  get values(): ValueCount[] {
    return [...this.byValue.values()].sort((a, b) => b.count - a.count || a.firstLine - b.firstLine);
  }
}
