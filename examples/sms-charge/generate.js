// Writes a file of invented call records, and prints what charging them should come to.
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { COLUMNS, generateTraffic } from './traffic.js';

const [count, path, seed = '1'] = process.argv.slice(2);
if (!path || !/^\d+$/.test(count) || !/^\d{1,15}$/.test(seed)) {
  console.error('Usage: node generate.js COUNT FILE [SEED], where COUNT and SEED are whole numbers');
  process.exit(2);
}

const file = openSync(path, 'w');
const traffic = generateTraffic({ seed: Number(seed), count: Number(count) });
let text = `${COLUMNS.join(',')}\n`;
let next = traffic.next();
for (; !next.done; next = traffic.next()) {
  text += `${COLUMNS.map((column) => next.value[column]).join(',')}\n`;
  if (text.length > 65_536) {
    writeFileSync(file, text);
    text = '';
  }
}
writeFileSync(file, text);
closeSync(file);

const { pence, charged, part, duplicate, rejected } = next.value;
console.log(`Wrote ${count} records to ${path}
Expected outcomes: ${charged} charged, ${part} part, ${duplicate} duplicate, ${rejected} rejected
Expected total: ${pence} pence`);
