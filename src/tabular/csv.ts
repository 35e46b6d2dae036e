import { setProperty, type Variables } from '../protocol/index.js';
import type { CsvLayout } from './csv-layout.js';
import { type Cells, CsvSplitter } from './csv-splitter.js';
import type { Line } from './lines.js';
import { NOT_UTF8, type Row, type RowReader, UNDECODED } from './row.js';

/** Every cell stays text: nothing in a CSV file tells a number from a phone number. */
export class CsvReader implements RowReader {
  private readonly splitter: CsvSplitter;
  /** A row may leave out the unnamed columns at the end. */
  private readonly width: number;
  private linesToSkip: number;
  private headerSeen = false;

  constructor(
    private readonly layout: CsvLayout,
    private readonly rejectUndecoded: boolean,
  ) {
    this.splitter = new CsvSplitter(layout.delimiter, layout.headerLine);
    this.width = layout.columns.findLastIndex((name) => name !== '') + 1;
    this.linesToSkip = layout.headerLine - 1;
  }

  read(lines: readonly Line[], atEnd: boolean): Row[] {
    const found = this.splitter.split(lines.slice(this.linesToSkip), atEnd);
    this.linesToSkip = Math.max(0, this.linesToSkip - lines.length);
    if (!this.headerSeen) this.headerSeen = found.shift() !== undefined;
    return found.map((row) => ('cells' in row ? this.toRow(row) : row));
  }

  private toRow({ line, cells }: Cells): Row {
    const { columns, headerLine } = this.layout;
    if (cells.length < this.width) return this.wrongWidth(line, cells.length);
    if (cells[0] === columns[0] && columns.every((name, index) => name === (cells[index] ?? ''))) {
      return { line, problem: 'it repeats the header' };
    }
    const variables: Variables = {};
    let length = 0;
    for (let index = 0; index < cells.length; index++) {
      const cell = cells[index] ?? '';
      const name = columns[index];
      if (name) {
        if (this.rejectUndecoded && cell.includes(UNDECODED)) return { line, problem: NOT_UTF8 };
        setProperty(variables, name, cell);
        length += name.length + cell.length;
      } else if (cell !== '') {
        if (name === undefined) return this.wrongWidth(line, cells.length);
        return { line, problem: `column ${index + 1} has a value, but no name on line ${headerLine}` };
      }
    }
    return { line, variables, length };
  }

  private wrongWidth(line: number, count: number): Row {
    const cells = count === 1 ? '1 cell' : `${count} cells`;
    return {
      line,
      problem: `it has ${cells}, but the header on line ${this.layout.headerLine} has ${this.width}`,
    };
  }
}
