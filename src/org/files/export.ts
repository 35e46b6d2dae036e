import type { Leave } from '../../protocol/index.js';
import type { Chart } from '../chart.js';
import { byId, type Named, RECORD_TYPES, type RecordType } from '../records.js';
import { inSlices } from '../slices.js';
import { storedView } from '../views.js';
import { BEGUN, type Column, COLUMNS, disarm, writeList } from './cells.js';

const ROWS_PER_PART = 1000;

type Values = Partial<Record<Column, string | boolean | string[] | null>> & {
  username?: string;
  displayName?: string;
  leave?: Leave | null;
};

type Snapshot = (readonly [RecordType, Named[]])[];

function cellsOf(type: RecordType, view: Values): string[] {
  const { username, displayName, leave } = view;
  const values: Values = {
    ...view,
    type,
    id: username ?? view.id,
    name: displayName ?? view.name,
    leaveFrom: leave && (leave.from ?? BEGUN),
    leaveUntil: leave?.until,
    deputy: leave?.deputy,
  };
  return COLUMNS.map((column) => {
    const value = values[column] ?? '';
    return value === '' ? '' : disarm(Array.isArray(value) ? writeList(value) : String(value));
  });
}

async function toCsv(snapshot: Snapshot): Promise<string> {
  const { stringify } = await import('csv-stringify/sync');
  const options = { record_delimiter: 'windows', quoted_match: /[;|]/ } as const;
  // Without the mark, a spreadsheet may take the file for the system's own encoding.
  let text = `\uFEFF${stringify([COLUMNS], options)}`;
  for (const [type, records] of snapshot) {
    let rows: string[][] = [];
    await inSlices(records, (record) => {
      rows.push(cellsOf(type, storedView(type, record)));
      if (rows.length < ROWS_PER_PART && record !== records.at(-1)) return;
      text += stringify(rows, options);
      rows = [];
    });
  }
  return text;
}

/** One record a line, so that a line number names it and two exports compare well. */
async function toJson(snapshot: Snapshot): Promise<string> {
  const lists: string[] = [];
  for (const [type, records] of snapshot) {
    const lines: string[] = [];
    await inSlices(records, (record) => lines.push(`\n    ${JSON.stringify(storedView(type, record))}`));
    lists.push(`  "${type}s": [${lines.join(',')}\n  ]`);
  }
  return `{\n${lists.join(',\n')}\n}\n`;
}

export function exportFile(chart: Chart, format: 'csv' | 'json'): Promise<string> {
  // Taken at once, since the chart may change between slices.
  const snapshot = RECORD_TYPES.map((type) => [type, [...chart.all(type)].sort(byId)] as const);
  return format === 'csv' ? toCsv(snapshot) : toJson(snapshot);
}
