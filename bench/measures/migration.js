// How fast a batch migrates waiting instances, beside how fast they were started, with a kill in the middle.
import { positiveNumber, someOf } from '../harness/options.js';
import { formatNumber, markdownTable, progress } from '../harness/output.js';
import { STORE_NAMES } from '../harness/stores.js';

const RATIO_MIN = 0.5;
const INSTANCES = 100_000;

export const description = 'A batch migrates 100,000 waiting instances, and the server is killed on the way.';

export const options = {
  store: { type: 'string', help: 'sqlite or postgres. Default both.' },
  instances: { type: 'string', help: `Default ${formatNumber(INSTANCES)}.` },
  wait: { type: 'string', help: 'What they wait for: any of job, user-task and message. Default job.' },
};

const isMet = ({ isExactlyOnce, ratio }) => isExactlyOnce && ratio >= RATIO_MIN;

export async function measure(values) {
  const { runTrial, WAITS } = await import('../migration/trial.js');
  const instances = positiveNumber(values, 'instances', { whole: true }) ?? INSTANCES;
  const waits = someOf({ wait: values.wait ?? 'job' }, 'wait', Object.keys(WAITS));
  const rows = [];
  for (const store of someOf(values, 'store', Object.keys(STORE_NAMES))) {
    for (const wait of waits) {
      progress(`${STORE_NAMES[store]}, waiting for a ${wait}`);
      const figures = await runTrial(store, { instances, wait });
      rows.push({ store, wait, ...figures, ratio: figures.migrationsPerSecond / figures.startsPerSecond });
    }
  }
  return { passed: rows.every(isMet), rows };
}

export function render({ rows }) {
  const table = markdownTable(
    [
      'Store',
      'Wait',
      'Instances',
      'Started/s',
      'With checkpoint',
      'Migrated/s',
      'Ratio',
      'Killed after',
      'Down',
      'With downtime',
      'Each once',
      'Verdict',
    ],
    rows.map((row) => [
      STORE_NAMES[row.store],
      row.wait,
      formatNumber(row.instances),
      formatNumber(row.startsPerSecond),
      formatNumber(row.storedPerSecond),
      formatNumber(row.migrationsPerSecond),
      `${formatNumber(row.ratio, 2)} x`,
      formatNumber(row.doneAtKill),
      `${formatNumber(row.downSeconds, 1)} s`,
      `${formatNumber(row.perSecondWithDowntime)}/s`,
      row.isExactlyOnce
        ? 'yes'
        : `no: ${row.never} never, ${row.repeatedly} repeatedly, ${row.refused} refused`,
      isMet(row) ? 'met' : 'missed',
    ]),
  );
  return (
    `${table}\n\nThe target is each instance once, at a ratio of at least ${RATIO_MIN}. The migration is timed from the ` +
    'request for the batch to its end, with the selection and the repeated step. "Down" is from SIGKILL until the next server ' +
    'is ready: its start, its recovery and, on PostgreSQL, the rest of the lease. The ratio leaves it out, and "With downtime" counts it.'
  );
}
