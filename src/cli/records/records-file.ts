import { createReadStream } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import {
  checkIsText,
  type CsvHints,
  CsvReader,
  decodeText,
  findLayout,
  type Line,
  NOT_UTF8,
  type Row,
  type RowReader,
  splitLines,
  UNDECODED,
} from '../../tabular/index.js';
import { fileProblem, UsageError } from '../failure.js';
import { JsonLinesReader } from './json-lines.js';

export interface ReadOptions extends CsvHints {
  /** Default by the file's extension, else by its first character. */
  format?: 'csv' | 'jsonl';
  encoding?: string;
}

export interface RecordsFile {
  /** With links resolved. Undefined for a pipe. */
  realPath: string | undefined;
  /** Undefined for JSON Lines, where each row has its own. */
  columns: string[] | undefined;
  titleLines: number[];
  blocks: AsyncIterable<Row[]>;
  /** From 0 to 1. Undefined for a pipe. */
  fractionRead(): number | undefined;
}

interface Source {
  bytes: Readable & { bytesRead: number };
  realPath?: string;
  size?: number;
}

type Format = Pick<RecordsFile, 'columns' | 'titleLines'> & { reader: RowReader };

/** How many lines are looked at to find the delimiter and the header. */
const SAMPLE_LINES = 100;

async function openSource(path: string): Promise<Source> {
  if (path === '-') return { bytes: process.stdin };
  const stats = await stat(path);
  if (!stats.isFile()) return { bytes: createReadStream(path) };
  return { realPath: await realpath(path), size: stats.size, bytes: createReadStream(path) };
}

function chooseFormat(path: string, sample: readonly Line[], options: ReadOptions): Format {
  const first = sample.find((line) => line?.trim() !== '');
  if (first === undefined) throw new UsageError('it is empty');
  const opening = first?.trim() ?? '';
  // Someone who names the encoding knows it, so a replacement character is then part of the data.
  const rejectUndecoded = options.encoding === undefined;
  const looksJson = /\.(jsonl|ndjson|json)$/i.test(path) || /^(\{|\[\s*(\{|$))/.test(opening);
  if (options.format === 'jsonl' || (options.format === undefined && looksJson)) {
    if (opening === '{' || /^\[\s*(\{|$)/.test(opening)) {
      throw new UsageError(
        "it is one JSON document, not JSON Lines: put one object on each line, as jq -c '.[]' does for a list",
      );
    }
    return { reader: new JsonLinesReader(rejectUndecoded), columns: undefined, titleLines: [] };
  }
  const layout = findLayout(sample, options);
  if (rejectUndecoded && layout.columns.some((name) => name.includes(UNDECODED))) {
    throw new UsageError(NOT_UTF8);
  }
  const columns = layout.columns.filter((name) => name !== '');
  return { reader: new CsvReader(layout, rejectUndecoded), columns, titleLines: layout.titleLines };
}

function unreadable(path: string, error: unknown): UsageError {
  return new UsageError(`Cannot read ${path === '-' ? 'standard input' : path}: ${fileProblem(error)}`);
}

async function* readBlocks(
  path: string,
  reader: RowReader,
  top: Line[],
  rest: AsyncIterable<Line[]>,
): AsyncGenerator<Row[]> {
  try {
    yield reader.read(top, false);
    for await (const lines of rest) yield reader.read(lines, false);
    yield reader.read([], true);
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** Reads the top of a CSV or JSON Lines file, so that a file of the wrong kind fails before anything starts. */
export async function openRecords(path: string, options: ReadOptions = {}): Promise<RecordsFile> {
  let source: Source | undefined;
  try {
    source = await openSource(path);
    const { bytes, realPath, size } = source;
    const lines = splitLines(decodeText(bytes, options.encoding ?? 'utf-8'));
    const sampleLength = SAMPLE_LINES + (options.headerLine ?? 0);
    let top: Line[] = [];
    while (top.length < sampleLength) {
      const block = await lines.next();
      if (block.done) break;
      top = top.concat(block.value);
    }
    checkIsText(top);
    const { reader, ...format } = chooseFormat(path, top.slice(0, sampleLength), options);
    return {
      ...format,
      realPath,
      blocks: readBlocks(path, reader, top, lines),
      fractionRead: () => (size ? Math.min(1, bytes.bytesRead / size) : undefined),
    };
  } catch (error) {
    source?.bytes.destroy();
    throw unreadable(path, error);
  }
}
