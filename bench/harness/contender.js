// Each contender is a script with a process of its own, so that none inherits another's heap or compiled
// code. It reports to the measure that started it, or prints its figures when it is run alone.
import { fileURLToPath } from 'node:url';
import { environmentWithout, startChild } from './children.js';
import { isEnding, runThenCleanUp, temporaryFolder } from './cleanup.js';
import { readOptions, renderOptions, UsageError } from './options.js';

/** This machine lacks something that the contender needs. The message says what. */
export class Unavailable extends Error {}

function toArguments(values) {
  return Object.entries(values).flatMap(([name, value]) => {
    if (value === undefined || value === false) return [];
    return value === true ? [`--${name}`] : [`--${name}`, String(value)];
  });
}

/** Waits for the report of a contender that was started with an IPC channel. */
export async function reportOf(child) {
  let report;
  child.process.once('message', (message) => (report = message));
  const disconnected = new Promise((resolve) => child.process.once('disconnect', resolve));
  const { how } = await child.ended;
  // The exit can be seen before the last message has been read.
  if (child.process.connected) await disconnected;
  await child.stop();
  return report ?? { error: `its process ${how}` };
}

/** Runs a contender's script with these options. Resolves to its figures, or to `{ error }`. */
export async function runContender(script, values) {
  const scratch = temporaryFolder();
  const child = startChild(
    process.execPath,
    [...process.execArgv, fileURLToPath(script), ...toArguments(values)],
    {
      detached: true,
      // Its output goes to our standard error, so that nothing a library prints can spoil --json.
      stdio: ['ignore', 2, 2, 'ipc'],
      env: { ...environmentWithout('TIDEMILL_'), NODE_ENV: 'production', TMPDIR: scratch.path },
    },
  );
  const report = await reportOf(child);
  await scratch.remove();
  return report;
}

/** The body of a contender's script. `measure(values)` resolves to its figures; `correct: false` fails it. */
export function contend(options, measure) {
  return runThenCleanUp(async () => {
    const values = readOptions({ ...options, help: { type: 'boolean' } });
    if (values.help) {
      console.log(`Options:\n${renderOptions(options)}`);
      return 0;
    }
    const report = await measure(values).catch((error) => {
      if (error instanceof UsageError || isEnding()) throw error;
      if (!(error instanceof Unavailable)) console.error(error);
      return { error: error.message.split('\n')[0] };
    });
    if (process.send) await new Promise((resolve) => process.send(report, resolve));
    else console.log(JSON.stringify(report, null, 2));
    return report.error !== undefined || report.correct === false ? 1 : 0;
  });
}
