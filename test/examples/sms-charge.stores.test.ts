import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { Ledger } from '../../examples/sms-charge/ledger.js';
import { eventually, EXAMPLE, Sandbox } from '../cli/command.js';
import { freshStore } from '../support/stores.js';

const RECORDS = 3000;
const sandbox = new Sandbox();
afterAll(() => sandbox.close());

async function runScript(name: string, ...args: string[]): Promise<string> {
  return (await sandbox.launch(args, {}, join(EXAMPLE, name)).ended).stdout;
}

it('charges a file exactly once, though the run is interrupted, the worker killed and the file sent again', async () => {
  const store = await freshStore();
  await sandbox.serve('data' in store ? ['--data', store.data] : ['--database-url', store.databaseUrl]);
  const [generated] = await Promise.all([
    runScript('generate.js', String(RECORDS), 'records.csv', '7'),
    sandbox.run(['deploy', join(EXAMPLE, 'sms-charge.bpmn')]),
  ]);
  const expected = (name: string) => Number(new RegExp(`(\\d+) ${name}`).exec(generated)?.[1]);
  const ledger = new Ledger(join(sandbox.folder, 'sms-ledger.sqlite'));
  const start = ['start', 'sms-charge', '--from', 'records.csv', '--json'];

  // A short lease, so that the jobs that die with this worker are soon handed out again.
  const hasty = `import { handlers as all } from ${JSON.stringify(join(EXAMPLE, 'workers.js'))};
    export const handlers = Object.fromEntries(
      Object.entries(all).map(([type, step]) => [type, { ...step, timeoutMs: 500 }]));`;
  const doomed = sandbox.launch(['worker', sandbox.file('hasty.mjs', hasty)]);
  const interrupted = sandbox.launch([...start, '--wait', '--in-flight', '50']);
  await eventually(() => expect(ledger.totals().messages).toBeGreaterThan(100));
  await doomed.signal('SIGKILL');
  const stopping = interrupted.signal('SIGINT');
  sandbox.launch(['worker', join(EXAMPLE, 'workers.js')]);
  const { status, stdout } = await stopping;
  const first = JSON.parse(stdout);
  expect([status, first.stopped]).toEqual([1, 'interrupted']);
  expect(first.rows).toBeLessThan(RECORDS);

  const repeat = await sandbox.run([
    ...start,
    '--sum',
    'charged',
    '--count',
    'outcome',
    '--output',
    'out.jsonl',
  ]);
  const second = JSON.parse(repeat.stdout);
  expect(repeat.status).toBe(0);
  expect(second).toMatchObject({ completed: RECORDS, sums: { charged: { total: expected('pence') } } });
  expect(second.alreadyStarted).toBe(first.rows);
  expect(second.counts.outcome.values).toMatchObject(
    ['charged', 'part', 'duplicate', 'rejected'].map((value) => ({ value, count: expected(value) })),
  );

  const lines = readFileSync(join(sandbox.folder, 'records.csv'), 'utf8').split('\n');
  const results = readFileSync(join(sandbox.folder, 'out.jsonl'), 'utf8').trim().split('\n');
  const rejected = results
    .map((line) => JSON.parse(line))
    .find(({ variables }) => variables.switch === 'gamma');
  expect(rejected.variables).toMatchObject({
    outcome: 'rejected',
    reason: 'switch is neither alpha nor beta',
  });
  expect(lines[rejected.line - 1]).toContain(`gamma,${rejected.variables.message_id},`);

  // Under other keys the engine starts the rows again, and it is the ledger that knows them.
  sandbox.file('copy.csv', lines.slice(0, 501).join('\n'));
  const copy = await sandbox.run(['start', 'sms-charge', '--from', 'copy.csv', '--sum', 'charged', '--json']);
  expect(JSON.parse(copy.stdout)).toMatchObject({ started: 500, sums: { charged: { total: 0 } } });

  expect(ledger.totals()).toMatchObject({ billedPence: expected('pence'), incomplete: 0 });
  ledger.close();
  expect(await runScript('total.js')).toContain(`Charged: ${expected('pence')} pence\n`);
});
