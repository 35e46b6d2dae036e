import { afterAll, expect, test } from 'vitest';
import { file } from '../verify/drawing.js';
import { Sandbox } from './command.js';

const sandbox = new Sandbox();
afterAll(() => sandbox.close());

sandbox.file('fine.bpmn', file(['start > xor1 > end', 'xor1 > a > end']).content);
sandbox.file('stuck.bpmn', file(['start > xor1 > a > and1', 'xor1 > b > and1']).content);
sandbox.file('broken.bpmn', 'not XML');

test.concurrent('--json has a report for each file, and an error gives status 1', async () => {
  const { status, stdout } = await sandbox.run([
    'check',
    'broken.bpmn',
    'gone.bpmn',
    'stuck.bpmn',
    'fine.bpmn',
    '--json',
  ]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject([
    { file: 'broken.bpmn', processes: [], problems: [{ severity: 'error', code: 'unreadable' }] },
    { file: 'gone.bpmn', problems: [{ message: 'The file cannot be read: there is no such file' }] },
    {
      file: 'stuck.bpmn',
      processes: ['p'],
      problems: [{ severity: 'error', code: 'deadlock', elementId: 'and1' }, {}, {}],
    },
    { file: 'fine.bpmn', verdict: 'sound' },
  ]);
});

test.concurrent('it prints the steps of a finding', async () => {
  const { stdout } = await sandbox.run(['check', 'stuck.bpmn']);
  expect(stdout).toContain('stuck.bpmn: unsound (p)\n  error deadlock at and1: ');
  expect(stdout).toContain('steps: start start, at xor1 take xor1-a, complete a');
});

test.concurrent('warnings give status 0, also when nothing is proven', async () => {
  const { status, stdout } = await sandbox.run(['check', 'fine.bpmn', '--states-max', '1']);
  expect([status, stdout.split('\n')[0]]).toEqual([0, 'fine.bpmn: not proven (p)']);
});

test.concurrent('status 2 says that no file could be read', async () => {
  expect((await sandbox.run(['check', 'gone.bpmn', 'broken.bpmn'])).status).toBe(2);
});
