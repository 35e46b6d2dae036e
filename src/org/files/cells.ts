// How values are written in the cells of a CSV file, and read back.

export const COLUMNS = [
  'type',
  'id',
  'name',
  'kind',
  'parent',
  'unit',
  'isHead',
  'email',
  'duty',
  'roles',
  'groups',
  'positions',
  'units',
  'manager',
  'leaveFrom',
  'leaveUntil',
  'deputy',
  'status',
] as const;

export type Column = (typeof COLUMNS)[number];

/** In `leaveFrom`, for a leave that has no beginning: an empty cell there means no leave. */
export const BEGUN = 'now';

const LIST_SEPARATOR = /[;,|\n]/;

// After a semicolon too, where a spreadsheet that divides at semicolons begins a cell. An apostrophe that is
// there already gets another, so that taking one away gives back the very text.
const FORMULA = /((?:^|;)[\s"]*)('*[=+\-@＝＋－＠])/g;
const DISARMED_FORMULA = /((?:^|;)[\s"]*)'('*[=+\-@＝＋－＠])/g;

export const disarm = (text: string): string => text.replace(FORMULA, "$1'$2");
export const rearm = (cell: string): string =>
  cell.includes("'") ? cell.replace(DISARMED_FORMULA, '$1$2') : cell;

/** As JSON only where a name would be mistaken for a list. */
export function writeList(names: readonly string[]): string {
  const isPlain = names.every((name) => !LIST_SEPARATOR.test(name) && !name.startsWith('['));
  return isPlain ? names.join('|') : JSON.stringify(names);
}

export function readList(cell: string): unknown {
  if (cell.startsWith('[')) {
    try {
      return JSON.parse(cell);
    } catch {
      // A name in brackets, then.
    }
  }
  return cell
    .split(LIST_SEPARATOR)
    .map((name) => name.trim())
    .filter((name) => name !== '');
}
