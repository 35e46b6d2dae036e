import { Readable } from 'node:stream';
import { afterAll, describe, expect, it } from 'vitest';
import { ROW_LENGTH_MAX, splitLines } from '../../src/tabular/index.js';
import { openRecords, type ReadOptions } from '../../src/cli/records/records-file.js';
import { Sandbox } from './command.js';

const sandbox = new Sandbox();
afterAll(() => sandbox.close());

/** Each row as its line number, and its variables or its problem. */
async function read(content: string | Uint8Array, options?: ReadOptions, name = 'rows.csv') {
  const file = await openRecords(sandbox.file(name, content), options);
  const rows: [number, unknown][] = [];
  for await (const block of file.blocks) {
    for (const row of block) rows.push([row.line, 'problem' in row ? row.problem : row.variables]);
  }
  return rows;
}

const saying = (text: string) => expect.stringContaining(text);
const CLEAN = 'name,phone,paid\nZoë,+447700900001,€1.50\nAl,07700900002,\n';
const VALUES = [
  { name: 'Zoë', phone: '+447700900001', paid: '€1.50' },
  { name: 'Al', phone: '07700900002', paid: '' },
];
const WINDOWS_1252 = Buffer.from(CLEAN.replace('€', '\x80'), 'latin1');

describe('CSV as people save it', () => {
  it.each<[string, string | Uint8Array, number[], ReadOptions?]>([
    ['clean', CLEAN, [2, 3]],
    ['no final newline', CLEAN.trimEnd(), [2, 3]],
    ['a byte order mark', `\uFEFF${CLEAN}`, [2, 3]],
    ['UTF-16LE with tabs', Buffer.from(`\uFEFF${CLEAN.replaceAll(',', '\t')}`, 'utf16le'), [2, 3]],
    ['UTF-16BE', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16(), [2, 3]],
    ['Windows-1252, named', WINDOWS_1252, [2, 3], { encoding: 'windows-1252' }],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n'), [2, 3]],
    ['CR', CLEAN.replaceAll('\n', '\r'), [2, 3]],
    ['semicolons', CLEAN.replaceAll(',', ';'), [2, 3]],
    ['a named delimiter', CLEAN.replaceAll(',', '~'), [2, 3], { delimiter: '~' }],
    ['a sep= line', `sep=~\r\n${CLEAN.replaceAll(',', '~')}`, [3, 4]],
    ['spaces around cells', CLEAN.replaceAll(',', ' , '), [2, 3]],
    ['every cell quoted', CLEAN.replace(/[^,\n]+/g, '"$&"'), [2, 3]],
    ['quoted cells and semicolons', CLEAN.replace(/[^,\n]+/g, '"$&"').replaceAll(',', ';'), [2, 3]],
    ['empty rows', `\n${CLEAN.replace('Al', '\n,,\n  \nAl')}\n\n`, [3, 7]],
    ['empty columns at the edges', CLEAN.replace(/.+/g, ',$&,,'), [2, 3]],
    ['a title', `March payments\n\n${CLEAN}`, [4, 5]],
    ['a padded title', `March payments,,\n,,\n${CLEAN}`, [4, 5]],
    ['a title as wide as the table', `one,two,three\n${CLEAN}`, [3, 4], { headerLine: 2 }],
  ])('%s', async (_name, content, lines, options) => {
    expect(await read(content, options)).toEqual(VALUES.map((values, index) => [lines[index], values]));
  });

  it('tells which lines it took for a title', async () => {
    const file = await openRecords(sandbox.file('titled.csv', `March\nby Al\n\n${CLEAN}`));
    expect(file).toMatchObject({ titleLines: [1, 2], columns: ['name', 'phone', 'paid'] });
  });

  it('does not take decimal commas for the delimiter', async () => {
    expect(await read('a;b\n1,5;2,5\n3,5;4,5\n')).toEqual([
      [2, { a: '1,5', b: '2,5' }],
      [3, { a: '3,5', b: '4,5' }],
    ]);
  });

  it('reads a single column, and any column name', async () => {
    const rows = await read('__proto__\n"a;b"\n007\n');
    expect(rows.map(([, variables]) => JSON.stringify(variables))).toEqual([
      '{"__proto__":"a;b"}',
      '{"__proto__":"007"}',
    ]);
  });

  it('counts the lines inside quoted cells, across blocks', async () => {
    const rows = await read(`id,text\r\n${'x," one\r\n""two"", three"\r\n'.repeat(10_000)}`);
    const row = { id: 'x', text: ' one\n"two", three' };
    expect(rows).toEqual(Array.from({ length: 10_000 }, (_, index) => [2 + 2 * index, row]));
  });

  it('joins a CRLF that the end of a chunk cuts in two', async () => {
    const lines = [];
    for await (const block of splitLines(Readable.from(['a\r', '\nb', 'c\r', 'd']))) lines.push(...block);
    expect(lines).toEqual(['a', 'bc', 'd']);
  });
});

describe('a bad CSV row', () => {
  it.each([
    ['too few cells', 'x', 'it has 1 cell, but the header on line 1 has 2'],
    ['too many cells', 'x,y,z', 'it has 3 cells'],
    ['an unclosed quote', 'x,"y', 'a quote (") is not closed'],
    ['a stray quote', 'x,5" disk', 'a cell has a quote'],
    ['a second header', 'a,b', 'it repeats the header'],
    ['a row over the limit', `x,${'y'.repeat(2 * ROW_LENGTH_MAX)}`, 'the row is longer than'],
  ])('is reported by line, and the rest are read: %s', async (_name, row, problem) => {
    expect(await read(`a,b\n1,2\n${row}\n3,4\n5,"6"\n`)).toEqual([
      [2, { a: '1', b: '2' }],
      [3, saying(problem)],
      [4, { a: '3', b: '4' }],
      [5, { a: '5', b: '6' }],
    ]);
  });

  it.each([2, 2000])('does not swallow the %i rows after an unclosed quote', async (count) => {
    const rows = await read(`a,b\nx,"y\n${`1,${'2'.repeat(1000)}\n`.repeat(count)}`);
    expect(rows[0]).toEqual([2, saying('not closed')]);
    expect(rows.filter(([, row]) => typeof row === 'object')).toHaveLength(count);
    expect(rows.at(-1)?.[0]).toBe(count + 2);
  });

  it('is one with a value under an empty header', async () => {
    expect(await read('a,,c\n1,,3\n1,2,3\n')).toEqual([
      [2, { a: '1', c: '3' }],
      [3, 'column 2 has a value, but no name on line 1'],
    ]);
  });

  it('is one that is not UTF-8, rather than being garbled', async () => {
    expect(await read(WINDOWS_1252)).toEqual([
      [2, saying('--encoding windows-1252')],
      [3, VALUES[1]],
    ]);
  });
});

describe('JSON Lines', () => {
  it('keeps types and digits, and reports bad lines', async () => {
    const long = `{"a":"${'x'.repeat(ROW_LENGTH_MAX)}"}`;
    const text = `\uFEFF{"id":12345678901234567890,"to":"+44"}\r\n\r\n{"id":\r\n[1]\r\n${long}\r\n{"ok":true}`;
    expect(await read(text, {}, 'rows.txt')).toEqual([
      [1, { id: 12345678901234567890n, to: '+44' }],
      [3, saying('Not valid JSON')],
      [4, 'it is not a JSON object'],
      [5, saying('longer than')],
      [6, { ok: true }],
    ]);
  });
});

describe('a file that cannot be read', () => {
  it.each<[string, string | Uint8Array, string]>([
    ['nothing', '\n \n', 'it is empty'],
    ['an .xlsx', Buffer.from('504b030414000600', 'hex'), 'save the sheet as CSV'],
    ['an .xls', Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'save the sheet as CSV'],
    ['gzip', Buffer.from('1f8b0800', 'hex'), 'gzip'],
    ['UTF-16 with no mark', Buffer.from(CLEAN, 'utf16le'), '--encoding utf-16le'],
    ['a JSON list', '[\n{"a":1}\n]', 'not JSON Lines'],
    ['a duplicate header', 'a,b,a\n1,2,3\n', 'two columns named "a"'],
    ['no header', 'Al,07700900002\nBo,07700900003\n', 'where a column name should be'],
    ['an unclosed quote in the header', '"a,b\n1,2\n', 'in the header on line 1, a quote'],
  ])('is refused with the cause: %s', async (_name, content, cause) => {
    await expect(read(content)).rejects.toThrow(cause);
  });

  it('is named', async () => {
    await expect(openRecords('absent.csv')).rejects.toThrow('Cannot read absent.csv: there is no such file');
    await expect(openRecords(sandbox.folder)).rejects.toThrow('it is a folder');
  });
});
