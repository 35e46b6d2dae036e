import { isUtf8 } from 'node:buffer';
import { Readable } from 'node:stream';
import type { ImportOptions } from '../../protocol/index.js';
import { checkIsText, decodeText, NOT_UTF8, UNDECODED, unreadableFile } from '../../tabular/index.js';
import { readCsv } from './read-csv.js';
import { readJson } from './read-json.js';
import { type FileContents, quoted } from './rows.js';

const OPENING_LENGTH = 200;

function knownEncoding(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw unreadableFile(`the encoding ${quoted(label)} is unknown: try utf-8, utf-16le or windows-1252`);
  }
}

async function decode(bytes: Buffer, label: string | undefined): Promise<string> {
  let text = '';
  for await (const part of decodeText(Readable.from([bytes]), knownEncoding(label ?? 'utf-8'))) text += part;
  checkIsText([text.slice(0, OPENING_LENGTH)]);
  const at = label === undefined ? text.indexOf(UNDECODED) : -1;
  const isUtf16 = ['fffe', 'feff'].includes(bytes.toString('hex', 0, 2));
  if (at >= 0 && !isUtf16 && !isUtf8(bytes))
    throw unreadableFile(`on line ${text.slice(0, at).split(/\r\n|\n|\r/).length}, ${NOT_UTF8}`);
  return text;
}

export async function readFile(content: string | Buffer, options: ImportOptions): Promise<FileContents> {
  const decoded = typeof content === 'string' ? content : await decode(content, options.encoding);
  const text = decoded.replace(/^\uFEFF+/, '');
  if (!/\S/.test(text)) throw unreadableFile('it is empty');
  // Also under a comment, so that the fault is put down to that and not to a missing header.
  const looksJson = /^\s*(\{|\[\s*[{\]])/.test(text) || /^\{\s*"/m.test(text.slice(0, OPENING_LENGTH));
  const format = options.format ?? (looksJson ? 'json' : 'csv');
  return format === 'json' ? readJson(text) : readCsv(text, options);
}
