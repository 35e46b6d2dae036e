// How fast the feed is read from an idle engine in this process, and how long that keeps the event loop waiting.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { createEngine, defineProcess } from '../../dist/index.js';
import { someOf } from '../harness/options.js';
import { formatNumber, markdownTable, progress } from '../harness/output.js';
import { createStore, STORE_NAMES } from '../harness/stores.js';

const SHORT_COUNT = 20_000;
const IN_FLIGHT = 500;
const ITEM_COUNT = 100_000;

export const description = 'The events a second that one consumer reads from the feed.';

export const options = { store: { type: 'string', help: 'sqlite or postgres. Default both.' } };

const MODELS = [
  ['a', 'b', 'c']
    .reduce((path, id) => path.serviceTask(id, { type: 'step' }), defineProcess('short').start())
    .end(),
  defineProcess('wide')
    .start()
    .task('each', { multiInstance: { collection: '=items' } })
    .end(),
].map((model) => model.build());

const CASES = [
  {
    name: `${formatNumber(SHORT_COUNT)} instances of three jobs`,
    startCount: SHORT_COUNT,
    async fill(mill) {
      for (let done = 0; done < SHORT_COUNT; done += IN_FLIGHT)
        await Promise.all(Array.from({ length: IN_FLIGHT }, (_, n) => mill.run('short', { n })));
    },
  },
  {
    name: `One instance of ${formatNumber(ITEM_COUNT)} iterations`,
    startCount: 1,
    fill: (mill) =>
      mill.run('wide', { items: Array.from({ length: ITEM_COUNT }, (_, n) => n) }, { timeoutMs: 120_000 }),
  },
];

async function read(mill, after) {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  const began = performance.now();
  let [eventCount, startCount] = [0, 0];
  for await (const { events } of mill.feed({ after })) {
    eventCount += events.length;
    startCount += events.filter(({ type }) => type === 'InstanceStarted').length;
  }
  const perSecond = (eventCount * 1000) / (performance.now() - began);
  delays.disable();
  return { eventCount, startCount, perSecond, delayMs: delays.percentile(99) / 1e6 };
}

export async function measure(values) {
  const rows = [];
  for (const store of someOf(values, 'store', Object.keys(STORE_NAMES))) {
    const { location, remove } = await createStore(store);
    const mill = await createEngine(location);
    try {
      await mill.deploy(MODELS);
      mill.work('step', ({ variables }) => ({ cost: variables.n }), { concurrency: IN_FLIGHT });
      for (const { name, startCount, fill } of CASES) {
        progress(`${STORE_NAMES[store]}: ${name}`);
        const { cursor } = await mill.readFeed({ from: 'now', limit: 0 });
        await fill(mill);
        await mill.readFeed({ from: 'now', limit: 0 });
        const result = await read(mill, cursor);
        rows.push({ store, name, ...result, passed: result.startCount === startCount });
      }
    } finally {
      await mill.close();
      await remove();
    }
  }
  return { passed: rows.every(({ passed }) => passed), rows };
}

export function render({ rows }) {
  return markdownTable(
    ['Store', 'Histories', 'Events', 'Events a second', 'Event loop delay, p99'],
    rows.map(({ store, name, eventCount, perSecond, delayMs }) => [
      STORE_NAMES[store],
      name,
      formatNumber(eventCount),
      formatNumber(perSecond),
      `${formatNumber(delayMs, 1)} ms`,
    ]),
  );
}
