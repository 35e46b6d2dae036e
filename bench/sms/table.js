// The SMS measure's result as Markdown.
import { formatNumber, markdownTable } from '../harness/output.js';
import { STORE_NAMES } from '../harness/stores.js';
import { IN_FLIGHT } from './mill-trial.js';
import { MEMORY_INSTANCES, PEERS } from './targets.js';
import { DEFAULT_SECONDS } from './trial.js';

const NONE = '-';

const LABELS = {
  embedded: 'Embedded, finished instances',
  keyed: 'Embedded, with idempotency keys',
  server: 'Server, finished instances',
  loneEmbedded: 'Lone instance, embedded, median',
  loneServer: 'Lone instance, server, median',
  memoryEmbedded: 'Peak memory, embedded',
  memoryServer: 'Peak memory, server',
  memoryGrowth: 'Peak memory late in the long run',
};

function figure(value, unit) {
  if (value === null || value === undefined) return NONE;
  return unit === '/s' ? `${formatNumber(value)}/s` : `${formatNumber(value, unit === 'ms' ? 2 : 0)} ${unit}`;
}

function describeTarget({ target, unit }) {
  if (target === null) return NONE;
  if (target.under !== undefined) return `under ${target.under} ${unit}`;
  return target.atLeast === undefined ? `at most ${target.atMost} x` : `at least ${target.atLeast} x`;
}

function resultTable(rows) {
  return markdownTable(
    ['Measure', 'Store', 'Tidemill', 'Against', 'Ratio', 'Target', 'Verdict'],
    rows.map((row) => [
      LABELS[row.id],
      STORE_NAMES[row.store],
      figure(row.value, row.unit),
      row.against?.value ? `${row.against.name} ${figure(row.against.value, row.unit)}` : NONE,
      row.ratio === null ? NONE : `${formatNumber(row.ratio, row.ratio < 10 ? 2 : 1)} x`,
      describeTarget(row),
      row.verdict,
    ]),
  );
}

function peerTable(peers) {
  const level = ({ inFlight, perSecond }) => `${formatNumber(inFlight)}: ${figure(perSecond, '/s')}`;
  return markdownTable(
    ['Peer', 'Best rate', 'In flight', 'Lone instance', 'Sweep (in flight: rate)'],
    peers.map(({ name, rate, lone, sweep }) => [
      name,
      figure(rate?.perSecond, '/s'),
      rate ? formatNumber(rate.inFlight) : NONE,
      figure(lone?.medianMs, 'ms'),
      sweep?.map(level).join('; ') ?? NONE,
    ]),
  );
}

function describeFailure({ name, store, error, total }) {
  const who = PEERS.includes(name) ? name : `Tidemill (${name}, ${STORE_NAMES[store]})`;
  return error === undefined
    ? `**${who} charged the wrong total**: ${total.charged} cents instead of ${total.expected}.`
    : `**${who} could not run**, so it has no figure and no ratio: ${error}`;
}

function describeMethod({ rows, runs, settings: { seconds } }) {
  const counts = runs.filter(({ name, rate }) => name === 'embedded' && rate).map(({ rate }) => rate.count);
  const correct = runs.filter((run) => run.correct);
  const checked = correct.reduce((sum, run) => sum + run.total.instances, 0);
  const versions = Object.entries(Object.assign({}, ...runs.map((run) => run.versions)));
  return [
    seconds < DEFAULT_SECONDS && '**A shortened run**: its figures are rough.',
    rows.some(({ unit }) => unit !== 'ms') &&
      `Under load Tidemill has ${formatNumber(IN_FLIGHT)} instances in flight.`,
    rows.some(({ id }) => id === 'memoryGrowth') &&
      `The long runs had ${counts.map((count) => formatNumber(count)).join(' and ')} instances; "early" is from 10% to 30% of them, "late" from 80% on.`,
    rows.some(({ id, verdict }) => id === 'memoryGrowth' && verdict === 'not judged') &&
      `To judge growth on this machine, which takes longer, add \`--instances ${MEMORY_INSTANCES}\`.`,
    `The charged total was right in ${correct.length} of ${runs.length} runs (${formatNumber(checked)} instances).`,
    versions.length > 0 && `${versions.map((entry) => entry.join(' ')).join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function render(result) {
  const { rows, runs } = result;
  const peers = runs.filter(({ name, correct }) => correct && PEERS.includes(name));
  return [
    rows.length > 0 && resultTable(rows),
    peers.length > 0 && peerTable(peers),
    ...runs.filter(({ correct }) => !correct).map(describeFailure),
    describeMethod(result),
  ]
    .filter(Boolean)
    .join('\n\n');
}
