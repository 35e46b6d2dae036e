import { expect, test } from 'vitest';
import { defineProcess, job, jobs, jobsThenEnd, NOW } from '../support/kit.js';
import { debug, jobsAt, pathOf, refusal, stoppedAt, variablesOf } from './support.js';

const p = (options = {}) => defineProcess('p', options).start('start');
const count = (path, id = 'count') => path.scriptTask(id, { expression: '=n + 1', resultVariable: 'n' });
const countingTo = (limit) =>
  count(p().merge('again')).exclusiveGateway('more', (g) =>
    g
      .when(`=n < ${limit}`, { id: 'round' }, (path) => path.goto('again'))
      .otherwise((path) => path.end('end')),
  );

test('each step enters one element, and stepping back gives the same views again', async () => {
  const model = count(p())
    .scriptTask('draw', { expression: '=uuid()', resultVariable: 'id' })
    .serviceTask('a', job('a'))
    .end('end');
  const { session } = await debug(model, { variables: { n: 1 }, watches: ['n * 10', '=missing'] });
  expect(session.view).toMatchObject({
    status: 'paused',
    canStepBack: false,
    clock: NOW,
    processDefinitionKey: null,
  });
  expect(session.view.watches).toMatchObject([
    { value: 10 },
    { value: null, problem: expect.stringMatching(/missing/) },
  ]);
  const views = [session.view];
  for (let step = 0; step < 4; step++) views.push(await session.step());
  expect(views.map(stoppedAt)).toEqual([['start'], ['count'], ['draw'], ['a'], []]);
  expect(views.map(({ watches }) => watches[0].value)).toEqual([10, 10, 20, 20, 20]);
  expect(session.view).toMatchObject({ status: 'waiting', jobs: [{ type: 'a', retries: 3 }] });
  expect(await refusal(session, () => session.step())).toMatch(/INVALID_STATE: Nothing can move/);

  expect(await session.stepBack()).toEqual(views[3]);
  expect(await session.stepBack(2)).toEqual(views[1]);
  await session.step();
  expect(await session.step()).toEqual(views[3]);
  await session.step();
  expect(stoppedAt(await session.completeJob())).toEqual(['end']);
  expect(await session.step()).toMatchObject({
    status: 'completed',
    tokens: [],
    scopes: [{ variables: { n: 2 } }],
  });
  expect(await refusal(session, () => session.run())).toMatch(/has ended/);
  expect(await session.stepBack(99)).toMatchObject({ canStepBack: false, tokens: views[0].tokens });
  expect(await refusal(session, () => session.stepBack())).toMatch(/where it began/);
});

test('a run stops at a breakpoint whose condition holds, and an edit changes its way', async () => {
  const breakpoints = [{ elementId: 'more', condition: 'n >= 3' }];
  const { session } = await debug(countingTo(9), { variables: { n: 0 }, breakpoints });
  expect(await session.run()).toMatchObject({ status: 'paused', stop: { reason: 'breakpoint' } });
  expect([stoppedAt(session.view), variablesOf(session.view)]).toEqual([['more'], { n: 3 }]);
  expect(session.view.flows).toContainEqual({ processId: 'p', flowId: 'round', count: 2 });
  expect(variablesOf(await session.run())).toEqual({ n: 4 });
  expect(stoppedAt(await session.stepBack())).toEqual(['count']);
  await session.setBreakpoints([]);
  await session.setVariables({ n: 20 });
  expect(await session.run()).toMatchObject({ status: 'completed', scopes: [{ variables: { n: 21 } }] });
});

test('a condition that fails stops the run and says why', async () => {
  const breakpoints = [{ elementId: 'count', condition: 'assert(true, false, "broken")' }];
  const { session } = await debug(countingTo(2), { variables: { n: 0 }, breakpoints });
  expect((await session.run()).stop.message).toMatch(/condition failed.*broken/);
});

test('one of several stopped tokens can be stepped or skipped, and a join says what it waits for', async () => {
  const { session } = await debug(
    p()
      .parallelGateway('fork', (g) => g.branch(jobs('a')).branch(jobs('b')))
      .end(),
  );
  await session.step();
  expect(stoppedAt(await session.step())).toEqual(['a', 'b']);
  expect([jobsAt(await session.step('b')), stoppedAt(session.view)]).toEqual([['b'], ['a']]);
  const { tokens } = await session.skip('a', { skipped: true });
  expect(tokens[0].waits).toMatchObject([{ kind: 'join', elementId: 'fork_join' }]);
  await session.run();
  expect(await session.completeJob('b')).toMatchObject({
    status: 'completed',
    scopes: [{ variables: { skipped: true } }],
  });
});

test('breakpoints work in called processes, in one iteration, and at boundary events', async () => {
  const child = defineProcess('child')
    .start()
    .serviceTask(
      'each',
      job('each', { multiInstance: { collection: '=[5, 6, 7]', element: 'item', sequential: true } }),
    )
    .end();
  const parent = p()
    .callActivity('call', { process: 'child' })
    .boundary('late', { error: 'E' }, jobsThenEnd('handle'))
    .end();
  const breakpoints = [
    { elementId: 'each', processId: 'child', condition: 'item = 6' },
    { elementId: 'late' },
  ];
  const { session } = await debug([parent, child], { breakpoints, mocks: [{ jobType: 'each' }] });
  const { tokens, scopes, focusKey } = await session.run();
  expect(tokens.map(({ elementId }) => elementId)).toEqual(['p', 'call', 'child', 'each', 'each']);
  expect(tokens.slice(1).map(({ scopeKey }) => scopeKey)).toEqual(tokens.slice(0, -1).map(({ key }) => key));
  expect(scopes.find(({ key }) => key === focusKey).variables).toEqual({ item: 6, loopCounter: 2 });
  expect((await session.evaluate('item + 1')).value).toBe(7);
  expect((await session.evaluate('item', 'p')).value).toBeNull();
  await session.setMocks([{ jobType: 'each', errorCode: 'E' }]);
  expect(stoppedAt(await session.run())).toEqual(['late']);
  expect(await session.getXml('child')).toBe(child.build().content);
});

test('a job can fail, throw, and have its incident resolved', async () => {
  const { session } = await debug(
    p()
      .serviceTask('a', job('work', { retries: 3 }))
      .boundary('no', { error: 'NO' }, jobsThenEnd('b'))
      .end(),
  );
  await session.run();
  expect((await session.failJob('work', { backoffMs: 500 })).jobs).toMatchObject([
    { retries: 2, state: 'backing-off' },
  ]);
  expect((await session.advanceClock()).jobs).toMatchObject([{ state: 'ready' }]);
  await session.setMocks([{ jobType: 'work', failure: 'down' }]);
  expect(session.view.incidents).toMatchObject([
    { elementId: 'a', errorType: 'JOB_NO_RETRIES', message: 'down' },
  ]);
  await session.setMocks([]);
  expect(await session.resolveIncident(session.view.incidents[0].key, { fixed: 1 })).toMatchObject({
    incidents: [],
  });
  expect([jobsAt(await session.throwError('a', 'NO')), variablesOf(session.view)]).toEqual([
    ['b'],
    { fixed: 1 },
  ]);
});

test('user tasks, messages, signals, forced events and ad-hoc activities go on when told', async () => {
  const model = p()
    .userTask('review')
    .catchEvent('paid', { message: 'paid', correlationKey: '=order' })
    .catchEvent('go', { signal: 'go' })
    .eventBasedGateway('race', (g) =>
      g.on('soon', { timer: { duration: 'PT1M' } }, (path) => path).on('other', { signal: 'x' }, jobs('x')),
    )
    .adHocSubProcess('free', (body) => body.path(jobs('extra')))
    .end();
  const { session } = await debug(model);
  await session.run();
  await session.completeUserTask('review', { order: 7 });
  expect(await refusal(session, () => session.sendMessage('payed'))).toMatch(/NOT_FOUND.*only for 'paid'/);
  expect(await refusal(session, () => session.sendMessage('paid', { correlationKey: '8' }))).toMatch(
    /only for '7'/,
  );
  await session.sendMessage('paid', { variables: { amount: 12345678901234567890n } });
  expect(await refusal(session, () => session.sendSignal('stop'))).toMatch(/only for 'go'/);
  await session.sendSignal('go');
  await session.fireEvent('soon');
  expect(jobsAt(await session.send({ kind: 'activate', elements: [{ elementId: 'extra' }] }))).toEqual([
    'extra',
  ]);
  expect([session.view.clock, variablesOf(session.view).amount]).toEqual([NOW, 12345678901234567890n]);
});

test('the clock stops at each timer on its way, and where a breakpoint is hit', async () => {
  const model = p()
    .serviceTask('a', job('a'))
    .boundary('tick', { timer: { cycle: 'R/PT1H' }, interrupting: false }, (path) => count(path).end())
    .end();
  const { session } = await debug(model, { variables: { n: 0 } });
  await session.run();
  expect(await session.advanceClock('PT3H30M')).toMatchObject({
    clock: '2030-01-01T03:30:00.000Z',
    scopes: [{ variables: { n: 3 } }],
  });
  await session.setBreakpoints(['count']);
  expect(await session.advanceClock('P1D')).toMatchObject({
    clock: '2030-01-01T04:00:00.000Z',
    status: 'paused',
  });
  expect((await session.stepBack(2)).clock).toBe('2030-01-01T03:30:00.000Z');
  expect(await refusal(session, () => session.advanceClock('soon'))).toMatch(/not an ISO 8601 duration/);
});

test('a refused command changes nothing, even one that the engine had begun', async () => {
  const model = p({ variables: { n: 'integer' } })
    .parallelGateway('fork', (g) => g.branch(jobs('a')).branch(jobs('b')))
    .end();
  const { session } = await debug(model);
  await session.run();
  const refused = (call) => refusal(session, call);
  expect(await refused(() => session.completeJob('a', { n: 'text' }))).toMatch(/declared as integer/);
  expect(await refused(() => session.completeJob('a', { big: 'x'.repeat(5_000_000) }))).toMatch(
    /PAYLOAD_TOO_LARGE/,
  );
  expect(await refused(() => session.completeJob())).toMatch(/Say which job: there is one at 'a', 'b'/);
  expect(await refused(() => session.completeJob('c'))).toMatch(/no job at 'c'/);
  expect(await refused(() => session.skip('p'))).toMatch(/process cannot be skipped/);
  expect(await refused(() => session.setBreakpoints(['a', 'typo']))).toMatch(/no element 'typo' in 'p'/);
  expect(
    await refused(() =>
      session.send({ kind: 'configure', breakpoints: [{ elementId: 'a' }], watches: ['1 +'] }),
    ),
  ).toMatch(/not FEEL/);
  expect(await refused(() => session.replay())).toMatch(/no step of a finding/);
  expect(await refused(() => session.send({ kind: 'jump' }))).toMatch(/INVALID_ARGUMENT/);
  await session.setMocks([{ jobType: 'a', variables: { n: 'text' } }, { jobType: '*' }]);
  expect(session.view.incidents).toMatchObject([
    { elementId: 'a', message: expect.stringMatching(/mock's result was refused/) },
  ]);
  expect(pathOf(await session.getHistory())).toEqual(['start', 'fork', 'b']);
});

test('an endless run lets other calls in, and can be paused', async () => {
  const { session } = await debug(p().merge('again').serviceTask('a', job('a')).goto('again'), {
    mocks: [{ jobType: '*' }],
  });
  expect((await session.run({ waitMs: 0 })).status).toBe('running');
  await expect(session.step()).rejects.toThrow(/pause it first/);
  const paused = await session.pause();
  expect(paused).toMatchObject({ status: 'paused', stop: { reason: 'pause' } });
  expect(paused.history).toEqual((await session.getHistory()).slice(-50));
  expect(await session.refresh()).toEqual(paused);
});

test('a loop without a wait gets the incident that it gets in production', async () => {
  const { session } = await debug(p().merge('again').task('idle').goto('again'));
  expect((await session.run()).incidents).toMatchObject([
    { message: expect.stringMatching(/after 10000 steps/) },
  ]);
});
