// How much longer a quiet tenant's instances take while another tenant floods the server.
import { runContender } from '../harness/contender.js';
import { positiveNumber, someOf } from '../harness/options.js';
import { formatNumber, markdownTable, progress } from '../harness/output.js';
import { STORE_NAMES } from '../harness/stores.js';

const RATIO_MAX = 3;
const DEFAULT_SECONDS = 20;

export const description = "A quiet tenant's latency, alone and beside another tenant's flood.";

export const options = {
  store: { type: 'string', help: 'sqlite or postgres. Default both.' },
  seconds: { type: 'string', help: `Length of each of the two phases. Default ${DEFAULT_SECONDS}.` },
};

export async function measure(values) {
  const seconds = positiveNumber(values, 'seconds') ?? DEFAULT_SECONDS;
  const rows = [];
  for (const store of someOf(values, 'store', Object.keys(STORE_NAMES))) {
    progress(STORE_NAMES[store]);
    const { error, ...row } = await runContender(new URL('../tenants/trial.js', import.meta.url), {
      store,
      seconds,
    });
    if (error) throw new Error(error);
    rows.push({ store, ...row, ratio: row.flooded.p99Ms / row.usual.p99Ms });
  }
  return { passed: rows.every(({ ratio }) => ratio <= RATIO_MAX), rows };
}

export function render({ rows }) {
  const times = ({ medianMs, p99Ms }) => `${formatNumber(medianMs, 1)} ms, ${formatNumber(p99Ms, 1)} ms`;
  return markdownTable(
    [
      'Store',
      'Alone: median, p99',
      'Beside the flood',
      'Ratio of p99',
      'Flood alone',
      'Flood meanwhile',
      'Verdict',
    ],
    rows.map(({ store, usual, flooded, ratio, floodAlone, floodMeanwhile }) => [
      STORE_NAMES[store],
      times(usual),
      times(flooded),
      `${formatNumber(ratio, 2)} x`,
      `${formatNumber(floodAlone)}/s`,
      `${formatNumber(floodMeanwhile)}/s`,
      ratio <= RATIO_MAX ? 'met' : 'missed',
    ]),
  );
}
