// What reading a full month costs, and how long a budget takes to stop a tenant.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { embed } from '../../dist/gateway/index.js';
import { defineProcess } from '../../dist/index.js';
import { DEFAULT_TENANT, SILENT_LOGGER as logger } from '../../dist/protocol/index.js';
import { openNodeOn } from '../../dist/server/index.js';
import { openStore } from '../../dist/store/index.js';
import { defer, temporaryFolder } from '../harness/cleanup.js';
import { formatNumber, markdownTable, progress } from '../harness/output.js';

const PROCESSES = 10;
const QUARTER_MS = 900_000;
const MONTH_START = Date.parse('2030-01-01');
const QUARTERS = 31 * 96;
const RUNS = 5;
const BUDGETED_STARTS = 200;
const LAG_MS_MAX = 5000;
const PRICES = {
  currency: 'EUR',
  timeZone: 'Europe/Berlin',
  effectiveFrom: '2029-01-01',
  rates: [
    { meter: 'instances', kind: 'perUnit', unitPrice: '1' },
    { meter: 'tasks', kind: 'graduated', tiers: [{ upTo: 1e6, unitPrice: '0.002' }, { unitPrice: '0.001' }] },
    { meter: 'workSeconds', kind: 'perUnit', unitPrice: '0.4', per: 3600 },
    {
      meter: 'workSeconds',
      kind: 'perUnit',
      unitPrice: '0.1',
      per: 3600,
      when: { from: '22:00', to: '06:00' },
    },
    { meter: 'storage', kind: 'perUnit', unitPrice: '0.25' },
  ],
};

export const description = "The time to price a tenant's month, and for a budget to refuse starts.";

export const options = {};

/** Every process is busy on every partition in every quarter of an hour. */
async function fillMonth(store) {
  for (let quarter = 0; quarter < QUARTERS; quarter++) {
    const rows = Array.from({ length: PROCESSES * store.partitionCount }, (_, index) => ({
      tenant: DEFAULT_TENANT,
      period: MONTH_START + quarter * QUARTER_MS,
      process_id: `process-${index % PROCESSES}`,
      partition_id: Math.floor(index / PROCESSES),
      ...{ started: 10, ended: 10, tasks: 40, work_ms: 1234, bytes: 5000 },
    }));
    await store.transaction((db) => db.insertInto('usage').values(rows).execute());
  }
}

async function time(name, call) {
  progress(name);
  const delays = monitorEventLoopDelay({ resolution: 1 });
  const times = [];
  delays.enable();
  for (let run = 0; run < RUNS; run++) {
    const began = performance.now();
    await call();
    times.push(performance.now() - began);
  }
  delays.disable();
  return { name, medianMs: times.sort((a, b) => a - b)[RUNS >> 1], stallMs: delays.percentile(99) / 1e6 };
}

/** From the start that uses the budget up to the first that is refused, with nothing reading the budget. */
async function lagOf(mill, processId) {
  await mill.deploy([defineProcess(processId).start().end().build()]);
  const thresholds = [{ percent: 100, refusesStarts: true }];
  await mill.saveBudget(processId, { amount: String(BUDGETED_STARTS), processId, thresholds });
  await sleep(Math.random() * 1000);
  for (let count = 0; count < BUDGETED_STARTS; count++) await mill.start(processId);
  const began = performance.now();
  try {
    while (performance.now() - began < 2 * LAG_MS_MAX) await mill.start(processId);
  } catch (error) {
    if (error.code !== 'FORBIDDEN') throw error;
  }
  return performance.now() - began;
}

export async function measure() {
  const store = await openStore({ data: temporaryFolder().path, logger });
  progress('Filling a month');
  await fillMonth(store);
  const node = await openNodeOn(store, {
    logger,
    clock: { now: () => MONTH_START + QUARTERS * QUARTER_MS - 1 },
  });
  defer(() => node.close());
  await node.services.ownership.ready;
  const mill = embed(node.sessions, { username: 'bench', tenant: DEFAULT_TENANT }, { logger });
  await mill.publishPrices('list', PRICES);
  await mill.saveBillingPlan('basic', { policy: 'list', fee: '49' });
  await mill.assignBillingPlan('basic', { effectiveFrom: '2030-01-01' });
  await mill.saveBudget('all', { amount: '100000000' });

  const loads = [{ processId: 'process-0', isMeasured: true, instances: 1e6 }];
  const rows = [
    await time('Statement of the open month', () => mill.getStatement()),
    await time('Report by hour and process', () =>
      mill.getUsageReport({ interval: 'hour', byProcess: true }),
    ),
    await time('Estimate from one measured process', () => mill.estimateCost({ loads })),
    await time('Check of the budgets', () => mill.getBudgets()),
  ];
  const lagsMs = [];
  for (let run = 0; run < 2 * RUNS; run++) lagsMs.push(await lagOf(mill, `capped-${run}`));
  lagsMs.sort((a, b) => a - b);
  return { passed: lagsMs.at(-1) < LAG_MS_MAX, rows, lagsMs };
}

export function render({ rows, lagsMs }) {
  const ms = (value) => `${formatNumber(value, value < 10 ? 1 : 0)} ms`;
  const table = markdownTable(
    ['Call', 'Median', 'Event loop delay, p99'],
    rows.map(({ name, medianMs, stallMs }) => [name, ms(medianMs), ms(stallMs)]),
  );
  return `${table}\n\nIn ${lagsMs.length} runs a budget refused starts ${ms(lagsMs[0])} to ${ms(lagsMs.at(-1))} after it was used up.`;
}
