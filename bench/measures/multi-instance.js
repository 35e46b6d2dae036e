// What an item of a multi-instance activity costs in a small collection and in a large one.
import { runContender } from '../harness/contender.js';
import { someOf } from '../harness/options.js';
import { formatNumber, progress, markdownTable } from '../harness/output.js';
import { STORE_NAMES } from '../harness/stores.js';

const RATIO_MAX = 2;

export const description = 'The cost per item of a multi-instance of 100,000 against one of 1,000.';

export const options = { store: { type: 'string', help: 'sqlite or postgres. Default both.' } };

export async function measure(values) {
  const rows = [];
  for (const store of someOf(values, 'store', Object.keys(STORE_NAMES))) {
    progress(STORE_NAMES[store]);
    const { cases, error } = await runContender(new URL('../multi-instance/trial.js', import.meta.url), {
      store,
    });
    if (error) throw new Error(error);
    rows.push(...cases.map((each) => ({ store, ...each, ratio: each.largeMicros / each.smallMicros })));
  }
  return { passed: rows.every(({ ratio }) => ratio <= RATIO_MAX), rows };
}

export function render({ rows }) {
  return markdownTable(
    ['Store', 'Kind', 'Per item of 1,000', 'Per item of 100,000', 'Ratio', 'Target', 'Verdict'],
    rows.map(({ store, kind, smallMicros, largeMicros, ratio }) => [
      STORE_NAMES[store],
      kind,
      `${formatNumber(smallMicros, 1)} µs`,
      `${formatNumber(largeMicros, 1)} µs`,
      `${formatNumber(ratio, 2)} x`,
      `at most ${RATIO_MAX} x`,
      ratio <= RATIO_MAX ? 'met' : 'missed',
    ]),
  );
}
