// Checks every BPMN file under a folder, such as the exports of other tools.
// It fails unless each is read, has its processes listed and is explored to a verdict.
//   node scripts/check-exports.js FOLDER [--verbose]
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { check } from 'tidemill';

const [root, ...flags] = process.argv.slice(2);
if (!root) {
  console.error('Usage: node scripts/check-exports.js FOLDER [--verbose]');
  process.exit(2);
}

const files = readdirSync(root, { recursive: true })
  .filter((name) => /\.bpmn$/i.test(name))
  .sort()
  .map((name) => join(root, name));

/** Counted without the parser, in any prefix. Dropping the zero bytes is enough to read a tag in UTF-16. */
function countProcesses(file) {
  const text = readFileSync(file, 'latin1')
    .replaceAll('\0', '')
    .replace(/<!--[^]*?-->/g, '');
  return text.match(/<(?:[\w.-]+:)?process[\s/>]/g)?.length ?? 0;
}

const faults = [];
const totals = { sound: 0, unsound: 0, 'not proven': 0 };
for (const { file, processes, verdict, problems } of await check(files)) {
  const name = relative(root, file);
  const errors = problems.filter(({ severity }) => severity === 'error');
  const codes = [...new Set(errors.map(({ code }) => code))];
  totals[verdict]++;
  console.log(`${name}: ${verdict}${codes.length > 0 ? ` (${codes.join(', ')})` : ''}`);
  if (flags.includes('--verbose'))
    for (const { severity, code, message } of problems) console.log(`    ${severity} ${code}: ${message}`);
  const expected = countProcesses(file);
  if (processes.length !== expected)
    faults.push(`${name}: lists ${processes.length} of ${expected} processes`);
  for (const { code, message } of problems)
    if (code === 'unreadable' || code === 'not-proven') faults.push(`${name}: ${message}`);
}

console.log(
  `\n${files.length} files: ${totals.sound} sound, ${totals.unsound} with errors and ${totals['not proven']} not proven.`,
);
for (const fault of faults) console.error(`FAULT ${fault}`);
process.exitCode = faults.length > 0 || files.length === 0 ? 1 : 0;
