// The SMS table: Tidemill beside DBOS and Restate, one contender at a time.
import { isEnding } from '../harness/cleanup.js';
import { runContender } from '../harness/contender.js';
import { positiveNumber, someOf } from '../harness/options.js';
import { formatNumber, progress } from '../harness/output.js';
import { createStore, STORE_NAMES } from '../harness/stores.js';
import { judge, MEMORY_INSTANCES } from '../sms/targets.js';
import { DEFAULT_SECONDS } from '../sms/trial.js';

export { render } from '../sms/table.js';

const PARTS = ['embedded', 'keyed', 'server', 'lone', 'memory', 'peers'];

/** Keeps the whole run under ten minutes. A machine that is too slow for the long run is told so. */
const LONG_RUN_SECONDS_MAX = 190;

export const description = 'The SMS charge process, beside DBOS and Restate.';

export const options = {
  only: { type: 'string', help: `Any of ${PARTS.join(', ')}, with commas. Ratios need peers.` },
  store: { type: 'string', help: 'sqlite or postgres. Default both.' },
  seconds: {
    type: 'string',
    help: `Length of a timed rate; other parts scale with it. Default ${DEFAULT_SECONDS}.`,
  },
  instances: {
    type: 'string',
    help: `Length of the long embedded run. Default ${formatNumber(MEMORY_INSTANCES)}, cut off after ${LONG_RUN_SECONDS_MAX} s.`,
  },
};

/** The runs that the chosen parts need, in order. `args` are the options of the script. */
function planRuns({ parts, stores, instances }) {
  const wants = (...any) => any.some((part) => parts.includes(part));
  const phases = (rate, lone = wants('lone')) => [lone && 'lone', rate && 'rate'].filter(Boolean).join(',');
  const runs = [];
  if (wants('peers')) {
    // Asked for beside other parts, a peer does only what those are compared with.
    const all = !wants('embedded', 'keyed', 'server', 'lone');
    const peerArgs = (rate) => ({ phases: phases(all || rate, all || wants('lone')) });
    runs.push(
      { name: 'DBOS', script: 'dbos', store: 'postgres', args: peerArgs(wants('embedded', 'keyed')) },
      { name: 'Restate', script: 'restate', args: peerArgs(wants('server')) },
    );
  }
  for (const store of stores) {
    // One long run gives both the embedded rate and the memory figures.
    const long =
      instances === undefined && wants('memory')
        ? { instances: MEMORY_INSTANCES, 'cut-off': LONG_RUN_SECONDS_MAX }
        : { instances };
    runs.push(
      { name: 'server', script: 'server', store, args: { phases: phases(wants('server')) } },
      {
        name: 'keyed',
        script: 'embedded',
        store,
        args: { phases: phases(wants('keyed'), false), keyed: true },
      },
      {
        name: 'embedded',
        script: 'embedded',
        store,
        args: { phases: phases(wants('embedded', 'memory')), ...long },
      },
    );
  }
  return runs.filter(({ args }) => args.phases !== '');
}

/** The store is made here and not by the contender, so that it is removed even if the contender is killed. */
async function perform({ name, script, store, args }, seconds) {
  let created;
  try {
    created = store && (await createStore(store));
    const { data, databaseUrl } = created?.location ?? {};
    const values = { ...args, seconds, data, 'database-url': databaseUrl };
    const report = await runContender(new URL(`../sms/${script}.js`, import.meta.url), values);
    const versions = { ...report.versions, ...(store && { [STORE_NAMES[store]]: created.version }) };
    return { name, store, ...report, versions };
  } catch (error) {
    return { name, store, error: error.message.split('\n')[0] };
  } finally {
    await created?.remove();
  }
}

export async function measure(values) {
  const settings = {
    parts: someOf(values, 'only', PARTS),
    stores: someOf(values, 'store', Object.keys(STORE_NAMES)),
    seconds: positiveNumber(values, 'seconds') ?? DEFAULT_SECONDS,
    instances: positiveNumber(values, 'instances', { whole: true }),
  };
  const planned = planRuns(settings);
  const runs = [];
  for (const run of planned) {
    progress(
      `[${runs.length + 1}/${planned.length}] ${run.name}${run.store ? ` on ${STORE_NAMES[run.store]}` : ''}`,
    );
    const report = await perform(run, settings.seconds);
    if (isEnding()) throw new Error('interrupted');
    if (report.error !== undefined) progress(`  could not run: ${report.error}`);
    runs.push(report);
  }
  return { ...judge(runs, settings), settings, runs };
}
