import type { ImportOptions, ImportProblem } from '../../protocol/index.js';
import { CsvReader, type CsvLayout, findLayout, unreadableFile } from '../../tabular/index.js';
import { ORG_LIMITS } from '../limits.js';
import { RECORD_TYPES, type RecordType } from '../records.js';
import { inSlices } from '../slices.js';
import { BEGUN, type Column, COLUMNS, readList, rearm } from './cells.js';
import { type FileContents, type FileRow, quoted } from './rows.js';

const SAMPLE_LINES = 100;
const BLOCK_LINES = 100;
const BLOCKS_PER_SLICE = 10;

type Cells = Partial<Record<Column, string>>;

const plain = (header: string): string => header.toLowerCase().replace(/[\s_-]/g, '');
const keyword = (cell: string): string => cell.toLowerCase().replace(/[\s_]+/g, '-');

const COLUMN_OF = new Map<string, Column>([
  ...COLUMNS.map((column) => [plain(column), column] as const),
  ['username', 'id'],
  ['displayname', 'name'],
  ['fullname', 'name'],
  ['emailaddress', 'email'],
  ['jobtitle', 'duty'],
  ['role', 'roles'],
  ['group', 'groups'],
  ['position', 'positions'],
]);

const COMMON: Column[] = ['type', 'id', 'name', 'status'];
const COLUMNS_OF: Record<RecordType, ReadonlySet<string>> = {
  unit: new Set([...COMMON, 'kind', 'parent']),
  position: new Set([...COMMON, 'unit', 'isHead', 'roles']),
  group: new Set([...COMMON, 'roles']),
  user: new Set(COLUMNS.filter((column) => !['kind', 'parent', 'unit', 'isHead'].includes(column))),
};

const COLUMN_OF_FIELD: Readonly<Record<string, Column>> = {
  username: 'id',
  displayName: 'name',
  'leave.from': 'leaveFrom',
  'leave.until': 'leaveUntil',
  'leave.deputy': 'deputy',
};

/** The header that the file has for each column. */
function readHeader({ columns, headerLine }: CsvLayout, ignored: readonly string[]): Map<Column, string> {
  const passedOver = new Set(['', ...ignored.map(plain)]);
  const named = columns.filter((header) => !passedOver.has(plain(header)));
  const where = `the header on line ${headerLine}`;
  if (!named.some((header) => COLUMN_OF.get(plain(header)) === 'id')) {
    throw unreadableFile(
      `${where} has no column "id" or "username": add one, or name the header's line with --header-line`,
    );
  }
  const headers = new Map<Column, string>();
  for (const header of named) {
    const column = COLUMN_OF.get(plain(header));
    if (!column) {
      throw unreadableFile(
        `${where} has the unknown column ${quoted(header)}: pass over it with --ignore-columns, or use one of ${COLUMNS.join(', ')}`,
      );
    }
    const other = headers.get(column);
    if (other !== undefined)
      throw unreadableFile(
        `${where} has ${quoted(other)} and ${quoted(header)}, which mean the same: keep one`,
      );
    headers.set(column, header);
  }
  return headers;
}

function valueOf(column: Column, cell: string): unknown {
  switch (column) {
    case 'roles':
    case 'groups':
    case 'positions':
    case 'units':
      return readList(cell);
    case 'isHead':
      return /^(true|yes|y|x|1)$/i.test(cell) || (/^(false|no|n|0|)$/i.test(cell) ? false : cell);
    case 'kind':
    case 'status':
      return keyword(cell) || undefined;
    // These cannot be cleared, so an empty cell leaves them alone.
    case 'id':
    case 'name':
    case 'unit':
      return cell || undefined;
    default:
      return cell || null;
  }
}

function toRow(line: number, cells: Cells): FileRow | ImportProblem {
  const type = RECORD_TYPES.find((each) => each === keyword(cells.type ?? 'user'));
  if (!type) return { line, message: `type: expected one of ${RECORD_TYPES.join(', ')}` };
  // A file that has only one of these two may use it for positions and for users.
  const [own, other] = type === 'user' ? (['units', 'unit'] as const) : (['unit', 'units'] as const);
  if (COLUMNS_OF[type].has(own) && cells[own] === undefined)
    [cells[own], cells[other]] = [cells[other], undefined];
  const values: Record<string, unknown> = {};
  for (const column of COLUMNS) {
    const cell = cells[column];
    if (cell === undefined || column === 'type') continue;
    if (COLUMNS_OF[type].has(column)) values[column] = valueOf(column, cell);
    else if (cell !== '') return { line, message: `${column} must be empty for a ${type}` };
  }
  if (type !== 'user') return { line, type, values };
  const { id: username, name: displayName, leaveFrom, leaveUntil: until, deputy, ...rest } = values;
  if (!leaveFrom && (until || deputy))
    return { line, message: `leaveUntil and deputy need a leaveFrom: a date, or "${BEGUN}"` };
  const leave = leaveFrom && {
    from: cells.leaveFrom?.toLowerCase() === BEGUN ? null : leaveFrom,
    until,
    deputy,
  };
  return { line, type, values: { ...rest, username, displayName, leave } };
}

export async function readCsv(text: string, options: ImportOptions): Promise<FileContents> {
  const { importRowsMax, reportItemsMax } = ORG_LIMITS;
  const lines = text.split(/\r\n|\n|\r/, importRowsMax + 2);
  if (lines.length <= importRowsMax + 1 && lines.at(-1) === '') lines.pop();
  if (lines.length > importRowsMax) throw unreadableFile(`it has more than ${importRowsMax} lines`);
  const layout = findLayout(lines.slice(0, SAMPLE_LINES + (options.headerLine ?? 0)), options);
  const headers = readHeader(layout, options.ignoreColumns ?? []);
  const reader = new CsvReader(layout, false);
  const rows: FileRow[] = [];
  const problems: ImportProblem[] = [];
  const starts = Array.from({ length: Math.ceil(lines.length / BLOCK_LINES) }, (_, at) => at * BLOCK_LINES);
  const readBlock = (start: number): void => {
    const end = start + BLOCK_LINES;
    for (const row of reader.read(lines.slice(start, end), end >= lines.length)) {
      if ('problem' in row) {
        problems.push({ line: row.line, message: row.problem });
        continue;
      }
      const cells: Cells = {};
      for (const [column, header] of headers) cells[column] = rearm((row.variables[header] as string).trim());
      const read = toRow(row.line, cells);
      if ('message' in read) problems.push(read);
      else rows.push(read);
    }
    if (problems.length > reportItemsMax) {
      const first = `line ${problems[0]?.line}, where ${problems[0]?.message}`;
      throw unreadableFile(`more than ${reportItemsMax} rows cannot be read. The first is on ${first}`);
    }
  };
  await inSlices(starts, readBlock, BLOCKS_PER_SLICE);
  const nameOf = (path: string): string => headers.get(COLUMN_OF_FIELD[path] ?? (path as Column)) ?? path;
  return { rows, problems, titleLines: layout.titleLines, nameOf };
}
