// How long a check takes, from the text of a file to its report.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { check } from '../../dist/index.js';
import { CASES } from '../check/models.js';
import { formatNumber, markdownTable, progress } from '../harness/output.js';

const TARGET_MS = 1000;
const RUNS = 7;

export const description = 'The time to check wide, large and hard models.';

export const options = {};

async function time(resource) {
  const began = performance.now();
  const [{ verdict }] = await check([resource]);
  return { verdict, ms: performance.now() - began };
}

export async function measure() {
  const rows = [];
  for (const { name, resource, elements, expected, runs = RUNS } of CASES) {
    progress(name);
    const delays = monitorEventLoopDelay({ resolution: 1 });
    delays.enable();
    const results = [];
    for (let run = 0; run < runs; run++) {
      // The monitor sees a stall only once the loop has turned before and after it.
      await new Promise((resolve) => setTimeout(resolve, 2));
      results.push(await time(resource));
    }
    delays.disable();
    const times = results.map(({ ms }) => ms).sort((a, b) => a - b);
    const [{ verdict, ms: firstMs }] = results;
    rows.push({
      name,
      elements,
      verdict,
      firstMs,
      medianMs: times[runs >> 1],
      stallMs: delays.max / 1e6,
      // A search that runs to its bound has no target for its time.
      passed: verdict === expected && (expected === 'not proven' || times.at(-1) < TARGET_MS),
    });
  }
  return { passed: rows.every(({ passed }) => passed), rows };
}

export function render({ rows }) {
  const ms = (value) => `${formatNumber(value, value < 10 ? 1 : 0)} ms`;
  return markdownTable(
    ['Model', 'Elements', 'Verdict', 'First run', 'Median', 'Longest stall', 'As required'],
    rows.map(({ name, elements, verdict, firstMs, medianMs, stallMs, passed }) => [
      name,
      formatNumber(elements),
      verdict,
      ms(firstMs),
      ms(medianMs),
      ms(stallMs),
      passed ? 'yes' : 'no',
    ]),
  );
}
