import { expect, test } from 'vitest';
import { CHECK_LIMITS, checkResources } from '../../src/verify/index.js';
import { boundary, brief, file, once, signal, sub } from './drawing.js';

const times = (count, part) => Array.from({ length: count }, (_, index) => part(index));
const wide = (split, join, branch) => [`start > ${split}`, `${join} > end`, times(25, branch)];

const SOUND = {
  parallel: wide('and1', 'and2', (n) => `and1 > a${n} > b${n} > and2`),
  inclusive: wide('or1', 'or2', (n) => `or1 > a${n} > or2`),
  'inclusive, with ends of their own': wide('or1', 'or2', (n) => [
    `or1 > xor${n} > a${n} > or2`,
    `xor${n} > end${n}`,
  ]),
  'with choices': wide('and1', 'and2', (n) => [
    `and1 > xor${n} > a${n} > c${n} > and2`,
    `xor${n} > b${n} > c${n}`,
  ]),
  'with retries': wide('and1', 'and2', (n) => [`and1 > a${n} > xor${n} > and2`, `xor${n} > a${n}`]),
  'with time-outs': wide('and1', 'and2', (n) => [
    boundary(`t${n}`, `a${n}`, once()),
    `and1 > a${n} > b${n} > and2`,
    `t${n} > b${n}`,
  ]),
  'with time-outs that terminate': wide('and1', 'and2', (n) => [
    boundary(`t${n}`, `a${n}`, once()),
    `and1 > a${n} > and2`,
    `t${n} > b${n} > kill`,
  ]),
  'with reminders': wide('and1', 'and2', (n) => [
    boundary(`t${n}`, `a${n}`, signal(), false),
    `and1 > a${n} > and2`,
    `t${n} > b${n} > end`,
  ]),
  'with sub-processes': wide('and1', 'and2', (n) => [
    sub(`s${n}`, `start${n} > a${n} > end${n}`),
    `and1 > s${n} > and2`,
  ]),
  'inside a loop': [
    'start > xor1 > and1',
    'and2 > xor2 > end',
    'xor2 > xor1',
    times(25, (n) => `and1 > a${n} > and2`),
  ],
  'inclusive, inside a loop': [
    'start > xor1 > or1',
    'or2 > xor2 > end',
    'xor2 > xor1',
    times(25, (n) => `or1 > a${n} > or2`),
  ],
};

test.each(Object.entries(SOUND))('25 branches are proven in 1,000 states: %s', async (_, parts) => {
  const [report] = await checkResources([file(parts)], { statesMax: 1000 });
  expect([brief(report), report.verdict]).toEqual([[], 'sound']);
});

test.each([
  ['deadlock and2', wide('or1', 'and2', (n) => `or1 > a${n} > and2`)],
  ['multi-merge xor1', wide('and1', 'xor1', (n) => `and1 > a${n} > xor1`)],
  ['no-completion a0', ['start > and1', times(25, (n) => `and1 > a${n} > b${n} > a${n}`)]],
])('25 faulty branches are found out in 5,000 states: %s', async (expected, parts) => {
  const [report] = await checkResources([file(parts)], { statesMax: 5000 });
  expect(brief(report)[0]).toBe(expected);
});

/** Sound, but each branch may or may not come to the join before the last one ends them all. */
const HARD = file([
  'start > and1 > z > kill',
  'and2 > end',
  times(25, (n) => [`and1 > xor${n} > and2`, `xor${n} > end`]),
]);
const EASY = file(['start > a > end'], { id: 'easy' });

test('at its bound it says not proven, claims nothing unreachable, and goes on to the next file', async () => {
  const [hard, easy] = await checkResources([HARD, EASY], { statesMax: 500 });
  expect([hard.verdict, brief(hard)]).toEqual(['not proven', []]);
  expect(brief(hard, 'warning')).toContain('not-proven p');
  expect(easy.verdict).toBe('sound');
});

test('a bound reached inside a sub-process is not proven either', async () => {
  const [report] = await checkResources([file([sub('s', SOUND.parallel), 'start99 > s > last'])], {
    statesMax: 20,
  });
  expect([report.verdict, brief(report)]).toEqual(['not proven', []]);
});

test('when the time is up, small files still get their verdict', async () => {
  const reports = await checkResources([HARD, EASY], { timeoutMs: 0, statesMax: Infinity });
  expect(reports.map(({ verdict }) => verdict)).toEqual(['not proven', 'sound']);
});

test('other work gets turns during a long check', async () => {
  let turns = 0;
  const count = () => (turns++, (handle = setImmediate(count)));
  let handle = setImmediate(count);
  await checkResources([HARD], { statesMax: 30_000 });
  clearImmediate(handle);
  expect(turns).toBeGreaterThan(3);
});

test('findings are capped, errors first', async () => {
  const [report] = await checkResources([
    file(['start > end', times(CHECK_LIMITS.findingsMax + 5, (n) => `a${n}`)]),
  ]);
  expect(report.problems).toHaveLength(CHECK_LIMITS.findingsMax + 1);
  expect(report.problems.at(-1)).toMatchObject({
    code: 'truncated',
    message: '5 more problems are left out',
  });
});

test('a bound that is no bound is refused', async () => {
  await expect(checkResources([EASY], { statesMax: NaN })).rejects.toMatchObject({
    code: 'INVALID_ARGUMENT',
  });
});
