export { CsvReader } from './csv.js';
export { type CsvHints, type CsvLayout, findLayout } from './csv-layout.js';
export * from './lines.js';
export * from './row.js';
