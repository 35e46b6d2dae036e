import { CsvError, parse } from 'csv-parse/sync';
import { type Line, ROW_LENGTH_MAX, ROW_TOO_LONG } from './lines.js';
import type { BadRow } from './row.js';

export interface Cells {
  line: number;
  cells: string[];
}

function problemOf(error: CsvError): string {
  switch (error.code) {
    case 'INVALID_OPENING_QUOTE':
      return 'a cell has a quote (") in it: put the cell in quotes and double the one inside';
    case 'CSV_MAX_RECORD_SIZE':
      return `a quote (") is not closed, or ${ROW_TOO_LONG}`;
    default:
      return 'a quote (") is not closed, or is followed by more text in the same cell';
  }
}

/**
 * Cuts lines into cells. The parser is started afresh on the line after a broken row, because as one
 * stream it would take the rest of the file for the contents of an unclosed quote.
 */
export class CsvSplitter {
  private waiting: Line[] = [];

  constructor(
    private readonly delimiter: string,
    /** The number of the first line that is waiting. */
    private line: number,
  ) {}

  split(lines: readonly Line[], atEnd: boolean): (Cells | BadRow)[] {
    const found: (Cells | BadRow)[] = [];
    this.waiting = this.waiting.concat(lines);
    while (this.waiting.length > 0) {
      const tooLongAt = this.waiting.indexOf(null);
      if (tooLongAt === 0) {
        found.push(this.reject(ROW_TOO_LONG));
        continue;
      }
      const error = this.parse(tooLongAt < 0 ? this.waiting : this.waiting.slice(0, tooLongAt), found);
      if (!error) continue;
      // A cell of several lines may go on in the next block.
      if (error.code === 'CSV_QUOTE_NOT_CLOSED' && !atEnd && tooLongAt < 0) break;
      found.push(this.reject(problemOf(error)));
    }
    return found;
  }

  /** Takes rows until the first broken one. */
  private parse(lines: readonly Line[], found: (Cells | BadRow)[]): CsvError | undefined {
    let used = 0;
    try {
      parse(`${lines.join('\n')}\n`, {
        delimiter: this.delimiter,
        record_delimiter: '\n',
        relax_column_count: true,
        max_record_size: ROW_LENGTH_MAX,
        trim: true,
        on_record: (cells: string[], { lines: lastLine }) => {
          if (cells.some((cell) => cell !== '')) found.push({ line: this.line + used, cells });
          used = lastLine;
          return null;
        },
      });
      used = lines.length;
      return undefined;
    } catch (error) {
      if (error instanceof CsvError) return error;
      throw error;
    } finally {
      this.advance(used);
    }
  }

  private reject(problem: string): BadRow {
    const row = { line: this.line, problem };
    this.advance(1);
    return row;
  }

  private advance(lineCount: number): void {
    this.waiting.splice(0, lineCount);
    this.line += lineCount;
  }
}
