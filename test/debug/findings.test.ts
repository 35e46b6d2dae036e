import { expect, test } from 'vitest';
import { chain, end, exclusive, flow, model, parallel, start, task } from '../support/bpmn.js';
import { defineProcess, engineWith, job, jobsThenEnd } from '../support/kit.js';
import { debug, jobsAt, pathOf, refusal, stoppedAt } from './support.js';

const step =
  (action) =>
  (elementId, ...flowIds) => ({ action, elementId, ...(flowIds.length > 0 && { flowIds }) });
const [begin, complete, choose, fire] = ['start', 'complete', 'choose', 'fire'].map(step);

const deadlock = model(
  'p',
  chain(start(), task('first'), exclusive('split')),
  [task('a'), task('b'), flow('split', 'a', '=true'), flow('split', 'b', '=false')],
  chain('a', parallel('join'), end()),
  flow('b', 'join'),
);
const toDeadlock = [begin('start'), complete('first'), choose('split', 'split-b'), complete('b')];

test('a deadlock is replayed step by step, against what the conditions say', async () => {
  const { session } = await debug(deadlock, { steps: toDeadlock });
  expect([stoppedAt(await session.replay(1)), session.view.replay.position]).toEqual([['split'], 2]);
  expect([jobsAt(await session.replay(1)), session.view.replay.position]).toEqual([['b'], 3]);
  const { incidents } = await session.replay(1);
  expect(incidents).toMatchObject([{ message: expect.stringMatching(/'join' waits for 'a-join'/) }]);
  expect(await refusal(session, () => session.replay())).toMatch(/no step of a finding left/);
  expect((await session.stepBack(99)).replay.position).toBe(1);
  expect((await session.replay()).incidents).toEqual(incidents);
});

test('steps and runs follow the finding too, and stop at breakpoints', async () => {
  const { session } = await debug(deadlock, { steps: toDeadlock, breakpoints: [{ elementId: 'split' }] });
  expect((await session.run()).stop.reason).toBe('breakpoint');
  expect(stoppedAt(await session.step())).toEqual(['b']);
  expect((await session.run()).incidents).toHaveLength(1);
});

test('a finding needs no data, no called process and no clock', async () => {
  const inner = (body) =>
    body
      .start()
      .scriptTask('script', { expression: '=assert(x, x != null)', resultVariable: 'y' })
      .callActivity('call', { process: 'nowhere' })
      .receiveTask('receive', { message: 'm', correlationKey: '=a + b' })
      .serviceTask('each', job('each', { multiInstance: { collection: '=things[ok]' } }))
      .userTask('review', { outputs: { z: '=assert(z, z != null)' } })
      .split((g) => g.when('=z > 1', { id: 'high' }, jobsThenEnd('slow')).otherwise((path) => path.end()));
  const built = defineProcess('p')
    .start('ordered', { message: 'ordered' })
    .subProcess('sub', { multiInstance: { collection: '=order.lines' } }, inner)
    .boundary('stop', { message: 'stop', correlationKey: '=order.id' }, (path) =>
      path.catchEvent('later', { timer: { duration: '=delay' } }).end('stopped'),
    )
    .end();
  const steps = [
    begin('ordered'),
    ...['call', 'receive', 'each', 'review'].map((id) => complete(id)),
    choose('review', 'high'),
    fire('stop'),
    fire('later'),
  ];
  const { session } = await debug(built, { steps });
  expect(await session.replay()).toMatchObject({ status: 'completed', replay: { position: steps.length } });
  expect(session.view.flows.map(({ flowId }) => flowId)).toContain('high');
  expect(pathOf(await session.getHistory()).slice(-4)).toEqual(['stop', 'later', 'stopped', 'p']);
});

test('what a check finds can be replayed as it is', async () => {
  const { mill } = await engineWith();
  const [{ problems }] = await mill.check([deadlock]);
  const { processId, steps } = problems.find(({ code }) => code === 'deadlock');
  const session = await mill.debug({ resources: [deadlock], processId, steps });
  expect((await session.replay()).incidents).toMatchObject([
    { message: expect.stringMatching(/'join' waits/) },
  ]);
});

test('listeners, ad-hoc activities, compensated loops and late events are replayed', async () => {
  const built = defineProcess('p')
    .start()
    .adHocSubProcess('free', { listeners: [{ on: 'start', type: 'listen' }] }, (body) =>
      body.path((path) => path.userTask('tool')),
    )
    .serviceTask('each', job('each', { multiInstance: { count: 2 } }))
    .compensateWith((handler) => handler.serviceTask('undo', job('undo')))
    .throwEvent('regret', { compensate: true })
    .end()
    .eventSubProcess('rescue', (body) =>
      body.start('late', { message: 'late', correlationKey: '=key' }).end('rescued'),
    );
  const steps = [fire('tool'), complete('tool'), complete('each'), complete('undo'), fire('late')];
  const { session } = await debug(built, { steps });
  expect(await session.replay()).toMatchObject({ status: 'completed', replay: { position: 5 } });
  const history = await session.getHistory();
  expect(pathOf(history)).toEqual(expect.arrayContaining(['tool', 'each', 'undo', 'rescued']));
  expect(history.map(({ type }) => type)).not.toContain('IncidentRaised');
});

test('a step that cannot be taken stops the replay and says where the tokens are', async () => {
  const { session } = await debug(deadlock, { steps: [begin('start'), complete('b')] });
  expect((await session.replay()).stop).toEqual({
    reason: 'diverged',
    message: "Step 2, complete 'b', cannot be taken: the tokens are at 'first'",
  });
});

test.each([
  [[complete('c')], /Step 1, complete 'c', names no element of 'p'/],
  [[choose('split', 'a-join')], /needs flowIds from those that leave it: 'split-a', 'split-b'/],
  [[complete('a'), begin('start')], /can only be the first/],
])('the steps %j are refused', async (steps, message) => {
  await expect(debug(deadlock, { steps })).rejects.toThrow(message);
});
