// Runs one measure: `npm run bench -- [NAME] [options]`. A measure is one file in measures/ that exports
//   description     one line, for --help
//   options         { name: { type, help } }, as for util.parseArgs
//   measure(values) resolves to { passed, ...figures }, and throws UsageError for a bad option
//   render(result)  those figures as Markdown
import { readdirSync } from 'node:fs';
import { runThenCleanUp } from './harness/cleanup.js';
import { describeMachine, renderMachine } from './harness/machine.js';
import { readOptions, renderOptions, UsageError } from './harness/options.js';

const DEFAULT_MEASURE = 'sms';
const COMMON_OPTIONS = {
  json: { type: 'boolean', help: 'Print only JSON on standard output.' },
  help: { type: 'boolean', help: 'List the measures, and the options of the one named.' },
};

const folder = new URL('measures/', import.meta.url);
const names = readdirSync(folder)
  .filter((file) => file.endsWith('.js'))
  .map((file) => file.slice(0, -'.js'.length));
const load = (name) => import(new URL(`${name}.js`, folder));

async function usage(name, options) {
  const measures = await Promise.all(
    names.map(async (each) => `  ${each.padEnd(16)}${(await load(each)).description}`),
  );
  return [
    'Usage: npm run bench -- [NAME] [options]',
    `Measures (default ${DEFAULT_MEASURE}):\n${measures.join('\n')}`,
    `Options of ${name}:\n${renderOptions(options)}`,
  ].join('\n\n');
}

await runThenCleanUp(async () => {
  const args = process.argv.slice(2);
  const name = args.length > 0 && !args[0].startsWith('-') ? args.shift() : DEFAULT_MEASURE;
  if (!names.includes(name)) throw new UsageError(`No measure is named ${name}. Try ${names.join(', ')}.`);
  const chosen = await load(name);
  const options = { ...chosen.options, ...COMMON_OPTIONS };
  const values = readOptions(options, args);
  if (values.help) {
    console.log(await usage(name, options));
    return 0;
  }

  const machine = describeMachine();
  const result = await chosen.measure(values);
  const tookSeconds = Math.round(process.uptime());
  console.log(
    values.json
      ? JSON.stringify({ measure: name, machine, tookSeconds, ...result }, null, 2)
      : `${chosen.render(result)}\n\n${renderMachine(machine)} The run took ${tookSeconds} s.`,
  );
  return result.passed ? 0 : 1;
});
