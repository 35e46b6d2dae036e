import type { Statement, UsageReport } from '../protocol/index.js';
import { amountOf, moneyText } from './money.js';

const STATEMENT_COLUMNS =
  'tenantId period isProvisional kind name meter processId plan policy priceVersion rate tier quantity unitPrice per amount currency';
const REPORT_COLUMNS =
  'tenantId startDate endDate processId instances tasks workSeconds storedBytes cost currency';
/** The other columns are Tidemill's own text, in which a minus must stay a minus. */
const NAME_COLUMNS = ['tenantId', 'name', 'processId', 'plan', 'policy'];
/** What makes a spreadsheet run a cell, with the full-width forms. */
const FORMULA = /^(\s*[=+\-@\uFF1D\uFF0B\uFF0D\uFF20]|[\t\r\n])/;

async function csvOf(columns: string, records: object[]): Promise<string> {
  const { stringify } = await import('csv-stringify/sync');
  return stringify(records, {
    header: true,
    columns: columns.split(' '),
    record_delimiter: 'windows',
    // Some spreadsheets also split at these.
    quoted_match: /[;\t\r\n]/,
    cast: {
      boolean: String,
      string: (text, { column }) =>
        NAME_COLUMNS.includes(String(column)) && FORMULA.test(text) ? `'${text}` : text,
    },
  });
}

/** A row for each line and each credit, whose amounts add up to that of the last row. */
export function statementCsv(statement: Statement): Promise<string> {
  const { tenantId, period, isProvisional, currency, lines, credits, total } = statement;
  const drawn = credits.map(({ reference, amount }) => ({
    kind: 'credit',
    name: reference,
    amount: moneyText(-amountOf(amount, currency), currency),
  }));
  return csvOf(
    STATEMENT_COLUMNS,
    [...lines, ...drawn, { kind: 'total', amount: total }].map((row) => ({
      tenantId,
      period,
      isProvisional,
      currency,
      ...row,
    })),
  );
}

export function reportCsv({ tenantId, currency, rows }: UsageReport): Promise<string> {
  return csvOf(
    REPORT_COLUMNS,
    rows.map((row) => ({ tenantId, currency, ...row })),
  );
}
