import { pipeline, type Readable } from 'node:stream';
import { DecodeStream } from 'encoding-sniffer';
import { UNDECODED, unreadableFile } from './row.js';

/** In characters. With the window of rows in flight, this bounds the memory that a file can take. */
export const ROW_LENGTH_MAX = 1024 * 1024;
export const ROW_TOO_LONG = `the row is longer than ${ROW_LENGTH_MAX} characters`;

/** A line without its ending, or null for one that is too long to keep. */
export type Line = string | null;

const LINE_END = /\r\n|\n|\r/;

function bounded(line: string): Line {
  return line.length > ROW_LENGTH_MAX ? null : line;
}

/** A byte order mark overrides `encoding`. */
export function decodeText(bytes: Readable, encoding: string): AsyncIterable<string> {
  // A read error destroys the decoder too, so it reaches whoever iterates.
  return pipeline(bytes, new DecodeStream({ transportLayerEncodingLabel: encoding }), () => undefined);
}

/** Gives the lines a block at a time, because an await for each line would cost more than parsing it. */
export async function* splitLines(text: AsyncIterable<string>): AsyncGenerator<Line[]> {
  let unfinished = '';
  let afterReturn = false;
  for await (const chunk of text) {
    // A CRLF may be cut in two by the end of a chunk.
    const lines = (afterReturn && chunk.startsWith('\n') ? chunk.slice(1) : chunk).split(LINE_END);
    afterReturn = chunk.endsWith('\r');
    lines[0] = unfinished.length > ROW_LENGTH_MAX ? unfinished : unfinished + (lines[0] ?? '');
    unfinished = lines.pop() ?? '';
    if (lines.length > 0) yield lines.map(bounded);
  }
  if (unfinished !== '') yield [bounded(unfinished)];
}

export function checkIsText(sample: readonly Line[]): void {
  const first = sample[0] ?? '';
  if (first.startsWith('PK\x03\x04') || first.startsWith(`${UNDECODED}${UNDECODED}\x11`)) {
    throw unreadableFile('it is a spreadsheet workbook or a zip archive, not text: save the sheet as CSV');
  }
  if (first.startsWith(`\x1f${UNDECODED}`)) throw unreadableFile('it is compressed with gzip: unpack it');
  if (first.includes('\0')) {
    throw unreadableFile('it is not text, or is UTF-16 with no byte order mark: try --encoding utf-16le');
  }
}
