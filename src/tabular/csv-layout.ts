// Finds the delimiter and the header of a CSV file from its first lines.
import { type Cells, CsvSplitter } from './csv-splitter.js';
import type { Line } from './lines.js';
import { type BadRow, unreadableFile } from './row.js';

export interface CsvHints {
  delimiter?: string;
  headerLine?: number;
}

export interface CsvLayout {
  delimiter: string;
  headerLine: number;
  /** An empty name is a column that must stay empty, as spreadsheets leave at the edges. */
  columns: string[];
  /** Lines with text that were passed over to find the header. */
  titleLines: number[];
}

interface Reading {
  delimiter: string;
  rows: (Cells | BadRow)[];
  /** The commonest number of cells in a row. */
  width: number;
  /** How many rows have that width, if it is more than one cell. */
  agreement: number;
}

const DELIMITERS = [',', ';', '\t', '|'];
const SEPARATOR_LINE = /^"?sep=([^"])"?[,;\t ]*$/i;
const NUMBER = /^[+-]?\d[\d.,]*$/;

function readWith(delimiter: string, lines: readonly Line[], firstLine: number): Reading {
  const rows = new CsvSplitter(delimiter, firstLine).split(lines, true);
  const counts = new Map<number, number>();
  for (const row of rows) {
    if ('cells' in row) counts.set(row.cells.length, (counts.get(row.cells.length) ?? 0) + 1);
  }
  // The sort is stable, so of two equally common widths the one nearer the top wins.
  const [width, count] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [0, 0];
  // One column that parses beats one that does not, and any table beats both.
  return { delimiter, rows, width, agreement: width > 1 ? count : count / (lines.length + 1) };
}

/** A title fills a cell or two of a wider table, even when a spreadsheet has padded it with delimiters. */
function titleCount({ rows }: Reading): number {
  const filled = rows.map((row) => ('cells' in row ? row.cells.filter((cell) => cell !== '').length : NaN));
  const typical = filled.filter((count) => count > 0).sort((a, b) => a - b)[filled.length >> 1] ?? 0;
  const header = filled.findIndex((count) => !(typical > 1 && (count === 1 || count * 2 < typical)));
  // With no row under it, the supposed header is more likely a row that is too wide.
  return header < 0 || header === rows.length - 1 ? 0 : header;
}

function checkColumns({ line, cells }: Cells, guessed: boolean): void {
  const number = cells.find((name) => NUMBER.test(name));
  if (guessed && number !== undefined) {
    throw unreadableFile(
      `line ${line} has the number ${number} where a column name should be: add a header, or confirm it with --header-line ${line}`,
    );
  }
  const seen = new Set<string>();
  for (const name of cells) {
    if (name !== '' && seen.has(name)) {
      throw unreadableFile(`the header on line ${line} has two columns named "${name}": rename one`);
    }
    seen.add(name);
  }
}

/** `sample` is the top of the file, from line 1. */
export function findLayout(sample: readonly Line[], hints: CsvHints): CsvLayout {
  const declared = SEPARATOR_LINE.exec(sample[0] ?? '')?.[1];
  const firstLine = hints.headerLine ?? (declared === undefined ? 1 : 2);
  const known = hints.delimiter ?? declared;
  const reading = (known === undefined ? DELIMITERS : [known])
    .map((delimiter) => readWith(delimiter, sample.slice(firstLine - 1), firstLine))
    .reduce((best, next) => {
      const lead = next.agreement - best.agreement || titleCount(best) - titleCount(next);
      return (lead || next.width - best.width) > 0 ? next : best;
    });

  const guessed = hints.headerLine === undefined;
  const titles = reading.rows.slice(0, guessed ? titleCount(reading) : 0);
  const header = reading.rows[titles.length];
  if (!header) throw unreadableFile(`there is no header on or after line ${firstLine}`);
  if ('problem' in header) throw unreadableFile(`in the header on line ${header.line}, ${header.problem}`);
  const columns = header.cells.map((name) => name.trim());
  checkColumns({ line: header.line, cells: columns }, guessed);
  return {
    delimiter: reading.delimiter,
    headerLine: header.line,
    columns,
    titleLines: titles.map(({ line }) => line),
  };
}
