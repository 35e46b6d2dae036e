import { expect, test } from 'vitest';
import { JobResult } from '../../src/index.js';
import {
  defineProcess,
  engineWith,
  job,
  jobs,
  jobsThenEnd,
  run,
  timesPassed,
  waitsOf,
} from '../support/kit.js';

const p = () => defineProcess('p').start();
const child = (id = 'work', options = {}) => jobs(id)(defineProcess('child', options).start()).end();

test('every kind of task runs, and jobs carry their headers', async () => {
  const engine = await engineWith(
    p()
      .task('plain')
      .manualTask('manual')
      .sendTask('send', job('j', { headers: { to: 'x' } }))
      .scriptTask('script', job('j'))
      .businessRuleTask('rule', job('j'))
      .receiveTask('receive', { message: 'm', correlationKey: '="k"' })
      .end('end'),
  );
  const headers = [];
  const instance = await engine.mock('j', (job) => void headers.push(job.customHeaders)).start('p');
  await engine.publishMessage('m', { correlationKey: 'k' });
  await instance.expectPassed('plain', 'manual', 'send', 'script', 'rule', 'receive', 'end');
  expect(headers).toEqual([{ to: 'x' }, {}, {}]);
});

test("a failure's back-off is honoured even when the job's old time-out passes meanwhile", async () => {
  const { engine, instance } = await run(jobs('a')(p()).end());
  const attempts = [];
  const worker = engine.mill.work(
    'a',
    ({ attempt }) => {
      attempts.push(attempt);
      if (attempt === 1) throw new Error('not yet');
    },
    { timeoutMs: 1000, backoffMs: 60_000 },
  );
  await expect.poll(async () => (await engine.mill.searchJobs()).items[0].state).toBe('FAILED');
  await engine.advance(59_999);
  expect(attempts).toEqual([1]);
  await engine.advance(1);
  await engine.mill.result(instance.key);
  expect(attempts).toEqual([1, 2]);
  await worker.close();
});

test.each([
  [{}, { shared: 1, given: 2 }, { shared: 1, result: 3 }],
  [{ propagateAllParentVariables: false }, { given: 2 }, { shared: 1, result: 3 }],
  [{ propagateAllChildVariables: false }, { shared: 1, given: 2 }, { shared: 1 }],
  [{ outputs: { mapped: '=result' } }, { shared: 1, given: 2 }, { shared: 1, mapped: 3 }],
])('a call with %j passes and returns the right variables', async (options, inChild, after) => {
  const { engine, instance } = await run(
    p()
      .callActivity('call', { process: 'child', inputs: { given: '=2' }, ...options })
      .end(),
    { shared: 1 },
    child(),
  );
  const [called] = await engine.instances('child');
  expect(await called.variables()).toEqual(inChild);
  await instance.complete('work', { result: 3 });
  await called.expectCompleted();
  expect(await instance.variables()).toEqual(after);
});

test('each binding finds its version', async () => {
  const calls = p()
    .callActivity('c1', { process: 'child', binding: 'latest' })
    .callActivity('c2', { process: 'child', binding: 'deployment' })
    .callActivity('c3', { process: '="child"', binding: { versionTag: 'v2' } })
    .end();
  const engine = await engineWith(calls, child('one'));
  await engine.mill.deploy([child('two', { versionTag: 'v2' }).build()]);
  await engine.mill.deploy([child('three').build()]);
  const instance = await engine.start('p');
  for (const id of ['three', 'one', 'two']) await instance.complete(id);
  await instance.expectCompleted();
  await expect(engine.mill.deploy([calls.build()])).rejects.toThrow(
    "p.bpmn: element 'c2': its binding is 'deployment'",
  );
});

test('calling what is not deployed is an incident until it is', async () => {
  const { engine, instance } = await run(p().callActivity('call', { process: 'child' }).end());
  await instance.expectIncident('call', "no process 'child' is deployed");
  await engine.mill.deploy([child().build()]);
  await instance.resolveIncident('call');
  await instance.expectWaitingAt('work');
});

test('an error crosses a call, and a cancellation goes down it', async () => {
  const { engine, instance } = await run(
    p()
      .callActivity('call', { process: 'child' })
      .boundary('caught', { error: 'E' }, jobsThenEnd('handle'))
      .end(),
    {},
    child(),
  );
  await instance.throwError('work', 'E');
  await instance.expectWaitingAt('handle');
  const second = await engine.start('p');
  const [first, other] = await engine.instances('child');
  await expect(other.cancel()).rejects.toThrow(`cancel ${second.key} instead`);
  await second.cancel();
  await first.expectTerminated();
  await other.expectTerminated();
});

test('after an asynchronous call the parent goes on, and waits for the child before it ends', async () => {
  const { instance } = await run(
    jobs('next')(p().callActivity('call', { process: 'child', async: true })).end('end'),
    {},
    child(),
  );
  await instance.expectWaitingAt('work', 'next');
  await instance.complete('next');
  await instance.expectPassed('call', 'next', 'end');
  await instance.expectWaitingAt('work');
  await instance.complete('work', { ignored: true });
  await instance.expectCompleted();
  expect(await instance.variables()).toEqual({});
});

test('endless recursion is an incident, and can be cancelled', async () => {
  const { instance } = await run(p().callActivity('call', { process: 'p' }).end());
  await instance.expectIncident('call', 'would nest more than');
  await instance.cancel();
  await instance.expectTerminated();
});

test('execution listeners run in order around the job, and their variables are seen', async () => {
  const listeners = [
    { on: 'start', type: 'one' },
    { on: 'start', type: 'two' },
    { on: 'end', type: 'three' },
  ];
  const engine = await engineWith(p().serviceTask('a', job('own', { listeners })).end());
  const calls = [];
  for (const type of ['one', 'two', 'own', 'three'])
    engine.mock(
      type,
      ({ kind = 'own', variables }) => (
        calls.push(`${kind} ${Object.keys(variables).sort()}`),
        { [type]: 1 }
      ),
    );
  const instance = await engine.start('p');
  expect(calls).toEqual([
    'EXECUTION_LISTENER ',
    'EXECUTION_LISTENER one',
    'own one,two',
    'EXECUTION_LISTENER one,own,two',
  ]);
  expect(await instance.variables()).toEqual({ own: 1, three: 1 });
});

test('task listeners correct, deny, and hold up a cancellation', async () => {
  const listeners = ['creating', 'assigning', 'completing', 'canceling'].map((on) => ({ on, type: on }));
  const engine = await engineWith(
    p()
      .userTask('u', { assignee: '=who', candidateGroups: ['g'], listeners })
      .boundary('late', { timer: { duration: 'PT1H' } }, jobsThenEnd('after'))
      .end(),
  );
  engine.mock('creating', new JobResult({ corrections: { priority: 80 } })).mock('assigning');
  engine.mock(
    'completing',
    ({ variables }) => new JobResult({ denied: !variables.fine, deniedReason: 'not fine' }),
  );
  const instance = await engine.start('p', { who: 'ann' });
  expect((await engine.mill.searchUserTasks()).items).toMatchObject([
    { state: 'CREATED', assignee: 'ann', priority: 80, candidateGroups: ['g'] },
  ]);
  await expect(instance.complete('u', { fine: false })).rejects.toThrow('a listener denied it: not fine');
  expect(await instance.variables()).toEqual({ who: 'ann' });
  await engine.advance('PT1H');
  expect((await instance.waits()).map(({ name }) => name)).toEqual(['canceling']);
  await instance.complete('u');
  await instance.expectWaitingAt('after');

  const second = await engine.start('p', { who: null });
  await second.complete('u', { fine: true });
  await second.expectCompleted();
});

const tools = (body) => body.path(jobs('a', 'a2')).path(jobs('b')).path(jobs('c'));

test('an ad-hoc sub-process runs the listed elements, until its completion condition holds', async () => {
  const { engine, instance } = await run(
    p()
      .adHocSubProcess('hoc', { activeElements: '=wanted', completionCondition: '=done = true' }, tools)
      .end(),
    { wanted: ['a', 'b'] },
  );
  await instance.complete('a');
  await instance.expectWaitingAt('a2', 'b');
  await instance.complete('b');
  await instance.complete('a2');
  const [{ key }] = await waitsOf(instance, 'ad-hoc');
  await expect(engine.mill.activateAdHoc(key, ['a2'])).rejects.toThrow(
    "no element 'a2' to activate, only a, b, c",
  );
  await engine.mill.activateAdHoc(key, ['b', 'c']);
  await instance.complete('c', { done: true });
  await instance.expectCompleted();
  await (await engine.start('p', { wanted: ['z'] })).expectIncident('hoc', 'a list of the ids a, b, c');
});

test('a worker steers an ad-hoc sub-process, and its outputs are collected', async () => {
  const engine = await engineWith(
    p()
      .adHocSubProcess('hoc', job('agent', { output: { collection: 'results', element: '=result' } }), tools)
      .end(),
  );
  engine.mock('b', ({ variables }) => ({ result: variables.n * 2 }));
  engine.mock(
    'agent',
    ({ variables: { results } }) =>
      new JobResult(
        results.length < 2
          ? { activateElements: [{ elementId: 'b', variables: { n: results.length + 1 } }] }
          : { isCompletionConditionFulfilled: true },
      ),
  );
  const instance = await engine.start('p');
  await instance.expectCompleted();
  expect(await instance.variables()).toEqual({ results: [2, 4] });
  expect(await timesPassed(instance, 'b')).toBe(2);
});
