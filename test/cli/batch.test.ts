import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { type BatchPlan, BatchRun, IN_FLIGHT_LENGTH_MAX } from '../../src/cli/batch/batch-run.js';
import { showProgress } from '../../src/cli/batch/progress.js';
import { keysByColumn, keysByContent, NO_KEYS } from '../../src/cli/batch/row-keys.js';
import { summaryText } from '../../src/cli/batch/summary-text.js';
import { PROBLEMS_LISTED_MAX, type RowResult, Tally } from '../../src/cli/batch/tally.js';
import { Count, DISTINCT_VALUES_MAX, Sum } from '../../src/cli/batch/totals.js';
import { Decimal, type ErrorCode, TidemillError, type Variables } from '../../src/protocol/index.js';

describe('default keys', () => {
  function keysOf(batch: string, rows: Variables[]) {
    const keys = keysByContent(batch);
    const found = rows.map((row) => (keys.keyOf(row) as { key: string }).key);
    keys.close();
    return found;
  }
  const [a, b, c] = [{ n: 'a' }, { n: 'b' }, { n: 'c' }];

  it('differ for identical rows, for other batches, and where cells only run together alike', () => {
    const alike = [
      { x: '1', y: '23' },
      { x: '12', y: '3' },
      { x: 1, y: '23' },
    ];
    expect(new Set([...keysOf('march', [a, a, a, ...alike]), ...keysOf('april', [a])]).size).toBe(7);
  });

  it('survive rows being corrected, removed or sorted, and columns being moved', () => {
    const [first, , second] = keysOf('march', [a, b, a]);
    expect(keysOf('march', [c, c, a, a]).slice(2)).toEqual([first, second]);
    expect(keysOf('march', [{ x: '1', y: '2' }])).toEqual(keysOf('march', [{ y: '2', x: '1' }]));
  });
});

it('takes keys from a column, noting repeats and refusing blanks', () => {
  const keys = keysByColumn('id');
  expect([{ id: '007' }, { id: 7 }, { id: '007' }, { id: '' }].map((row) => keys.keyOf(row))).toEqual([
    { key: '007', repeated: false },
    { key: '7', repeated: false },
    { key: '007', repeated: true },
    { problem: expect.stringContaining('its key, "id"') },
  ]);
  keys.close();
});

describe('totals', () => {
  it('add without rounding', () => {
    const sum = new Sum();
    for (const value of [0.1, 0.2, '12.50', 10n ** 40n, new Decimal('1e-30'), 3, 'x', null]) sum.add(value);
    expect(sum.total.toFixed()).toBe(`1${'0'.repeat(38)}15.8${'0'.repeat(28)}1`);
    expect(sum.skipped).toBe(2);
  });

  it('count a bounded number of values', () => {
    const count = new Count();
    for (let line = 1; line <= DISTINCT_VALUES_MAX + 5; line++) count.add(line, line);
    count.add(9, 2);
    expect(count.values[0]).toEqual({ value: '9', count: 2, firstLine: 2 });
    expect([count.values.length, count.others]).toEqual([DISTINCT_VALUES_MAX, 5]);
  });

  it('list only the first problems, in the order of the file', () => {
    const tally = new Tally([], []);
    for (let line = 100; line > 0; line--) tally.add({ line, status: 'bad', message: 'no\x1b[2J' }, false);
    const lines = summaryText(tally.summarise(null)).split('\n');
    expect(lines[0]).toBe('Line 1: no [2J');
    expect(lines[PROBLEMS_LISTED_MAX]).toContain(`and ${100 - PROBLEMS_LISTED_MAX} more`);
  });
});

describe('a run', () => {
  const definition = { processDefinitionId: 'p', processDefinitionKey: '1', processDefinitionVersion: 1 };
  const started = { key: '1', duplicate: false, ...definition };

  async function runRows(launch: BatchPlan['launch'], length = 1) {
    const rows = Array.from({ length: 100 }, (_, line) => ({ line, variables: { line }, length }));
    const results: RowResult[] = [];
    const record = (result: RowResult) => results.push(result);
    const run = new BatchRun({ launch, variables: undefined, keys: NO_KEYS, inFlightMax: 10, record });
    return { stopped: await run.run(Readable.from([rows])), results };
  }

  it.each([
    [1, 10],
    [IN_FLIGHT_LENGTH_MAX / 4, 4],
  ])('of rows %i long keeps at most %i in flight', async (length, expected) => {
    let [inFlight, peak] = [0, 0];
    const { results } = await runRows(async () => {
      peak = Math.max(peak, ++inFlight);
      await nextTurn();
      inFlight--;
      return started;
    }, length);
    expect([peak, results.length]).toEqual([expected, 100]);
  });

  it.each<[ErrorCode, string]>([
    ['PAYLOAD_TOO_LARGE', 'bad'],
    ['INVALID_STATE', 'failed'],
    ['DEADLINE_EXCEEDED', 'unanswered'],
  ])('goes on after one row meets %s', async (code, status) => {
    const { stopped, results } = await runRows(async ({ line }) => {
      await nextTurn();
      if (line === 5) throw new TidemillError(code, 'no');
      return started;
    });
    expect([stopped, results.length]).toEqual([null, 100]);
    expect(results[5]).toEqual({ line: 5, status, message: 'no' });
  });

  it.each<[ErrorCode, string]>([
    ['UNAVAILABLE', 'gone'],
    ['RESOURCE_EXHAUSTED', 'workers running?'],
  ])('stops when every row meets %s', async (code, reason) => {
    const { stopped, results } = await runRows(() => Promise.reject(new TidemillError(code, 'gone')));
    expect(stopped).toContain(reason);
    expect(results).toHaveLength(10);
  });
});

it.each([
  [true, '\r\x1b[K[#####---------------] 25%  50,000 rows  2,000/s  1:15 left  2 with problems\r\x1b[K'],
  [false, ''],
])('draws progress only on a terminal (%s)', (isTTY, expected) => {
  let screen = '';
  const terminal = { isTTY, columns: 80, write: (text: string) => (screen += text) };
  showProgress(terminal, () => ({ fraction: 0.25, rows: 50_000, problems: 2, seconds: 25 }))();
  expect(screen).toBe(expected);
});
