import { isVariables, messageOf, parseJson } from '../../protocol/index.js';
import {
  type Line,
  NOT_UTF8,
  type Row,
  ROW_TOO_LONG,
  type RowReader,
  UNDECODED,
} from '../../tabular/index.js';

export class JsonLinesReader implements RowReader {
  private line = 0;

  constructor(private readonly rejectUndecoded: boolean) {}

  read(lines: readonly Line[]): Row[] {
    const rows: Row[] = [];
    for (const text of lines) {
      const line = ++this.line;
      // Trimming also drops the byte order mark of a file that was joined to another.
      const json = text?.trim();
      if (json === undefined) rows.push({ line, problem: ROW_TOO_LONG });
      else if (json !== '') rows.push(this.toRow(line, json));
    }
    return rows;
  }

  private toRow(line: number, json: string): Row {
    if (this.rejectUndecoded && json.includes(UNDECODED)) return { line, problem: NOT_UTF8 };
    try {
      const variables = parseJson(json);
      if (isVariables(variables)) return { line, variables, length: json.length };
      return { line, problem: 'it is not a JSON object' };
    } catch (error) {
      return { line, problem: messageOf(error) };
    }
  }
}
