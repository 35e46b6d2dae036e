import type { Mill, RunOptions } from '../../client/index.js';
import { stringifyJson, type Variables } from '../../protocol/index.js';
import { type BatchPlan, BatchRun } from '../batch/batch-run.js';
import { showProgress } from '../batch/progress.js';
import { ResultsFile } from '../batch/results-file.js';
import { keysByColumn, keysByContent, NO_KEYS, type RowKeys } from '../batch/row-keys.js';
import { summaryText } from '../batch/summary-text.js';
import { Tally } from '../batch/tally.js';
import { type ConnectionFlags, connectTo, targetOf } from '../connection.js';
import { type ExitStatus, UsageError } from '../failure.js';
import { openRecords, type ReadOptions, type RecordsFile } from '../records/records-file.js';
import { listenForStop } from '../signals.js';

export interface FileFlags extends ConnectionFlags, ReadOptions {
  wait?: boolean;
  fetch?: string[];
  /** False for --no-key. */
  key?: string | false;
  batch?: string;
  sum?: string[];
  count?: string[];
  output?: string;
  inFlight?: number;
  json?: boolean;
}

/** What every row's start has in common. */
export interface StartTemplate {
  processId: string;
  variables: Variables | undefined;
  options: RunOptions;
}

const DEFAULT_IN_FLIGHT = 2000;

function findColumn(wanted: string, columns: string[] | undefined): string {
  if (!columns || columns.includes(wanted)) return wanted;
  const column = columns.find((name) => name.toLowerCase() === wanted.toLowerCase());
  if (column !== undefined) return column;
  throw new UsageError(`--key: there is no column "${wanted}". The columns are ${columns.join(', ')}`);
}

function chooseKeys(file: RecordsFile, flags: FileFlags): RowKeys {
  if (flags.key === false) return NO_KEYS;
  if (flags.key !== undefined) return keysByColumn(findColumn(flags.key, file.columns));
  const batch = flags.batch ?? file.realPath;
  if (batch !== undefined) return keysByContent(batch);
  throw new UsageError('A pipe has no path to know it by again: pass --batch NAME, --key COLUMN or --no-key');
}

function launcher(mill: Mill, { processId, options }: StartTemplate, flags: FileFlags): BatchPlan['launch'] {
  const needed = [...(flags.fetch ?? []), ...(flags.sum ?? []), ...(flags.count ?? [])];
  if (!flags.wait && needed.length === 0) {
    return (variables, idempotencyKey) => mill.start(processId, variables, { ...options, idempotencyKey });
  }
  // Variables that nobody will read are left on the server. An empty list would ask for all of them.
  if (needed.length === 0) needed.push('(none)');
  const fetchVariables = flags.output !== undefined && !flags.fetch ? undefined : needed;
  return (variables, idempotencyKey) =>
    mill.run(processId, variables, { ...options, fetchVariables, idempotencyKey });
}

async function runWithProgress(run: BatchRun, file: RecordsFile, tally: Tally): Promise<string | null> {
  const erase = showProgress(process.stderr, () => {
    const { rows, bad, failed, unanswered } = tally.figures;
    const read = file.fractionRead();
    // Reading runs ahead of the answers, and the bar shows the answers.
    const fraction = read === undefined ? undefined : (read * rows) / Math.max(1, run.rowsRead);
    return { fraction, rows, problems: bad + failed + unanswered, seconds: tally.seconds };
  });
  listenForStop().signal.addEventListener('abort', () => run.stop('interrupted'));
  return run.run(file.blocks).finally(erase);
}

export async function startFile(
  path: string,
  template: StartTemplate,
  flags: FileFlags,
): Promise<ExitStatus> {
  const file = await openRecords(path, flags);
  const keys = chooseKeys(file, flags);
  const mill = await connectTo(targetOf(flags));
  const results = flags.output === undefined ? undefined : new ResultsFile(flags.output, file.realPath);
  if (file.titleLines.length > 0) {
    const lines = `${file.titleLines.length === 1 ? 'line' : 'lines'} ${file.titleLines.join(', ')}`;
    console.error(`Skipping ${lines} as a title above the header; --header-line overrides this`);
  }

  const tally = new Tally(flags.sum ?? [], flags.count ?? []);
  const run = new BatchRun({
    launch: launcher(mill, template, flags),
    variables: template.variables,
    keys,
    inFlightMax: flags.inFlight ?? DEFAULT_IN_FLIGHT,
    record(result, repeated) {
      tally.add(result, repeated);
      results?.write(result);
    },
  });
  const summary = tally.summarise(await runWithProgress(run, file, tally));
  keys.close();

  console.log(flags.json ? stringifyJson(summary, 2) : summaryText(summary));
  const unfinished = summary.stopped !== null || summary.unanswered > 0;
  if (unfinished && keys !== NO_KEYS && !flags.json) {
    console.log('Run the same command again to go on: no row will be started twice.');
  }
  results?.close();
  // Closing would wait for the calls that a stopped run has given up on.
  if (summary.stopped === null) await mill.close();
  return unfinished || summary.problems.length > 0 ? 1 : 0;
}
