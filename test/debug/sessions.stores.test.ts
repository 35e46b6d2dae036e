import { expect, test, vi } from 'vitest';
import { Debuggers } from '../../src/debug/index.js';
import { runOperation } from '../../src/gateway/index.js';
import { DEFAULT_TENANT, SILENT_LOGGER } from '../../src/protocol/index.js';
import { decision, file, literal } from '../dmn/support.js';
import { chain, definitions, end, model, processTag, start, tag, task, tasks } from '../support/bpmn.js';
import { defineProcess, job, jobs, jobsThenEnd } from '../support/kit.js';
import { eventually, openTestNode } from '../support/node.js';
import { startTestServer } from '../support/server.js';
import { jobsAt, pathOf, refusal, stoppedAt, variablesOf } from './support.js';

const p = () => defineProcess('p').start('start');
const child = (type) => jobsThenEnd(type)(defineProcess('child').start()).build();
const rate = (value) => ({ name: 'rate.dmn', content: file(decision('rate', literal(value))) });
const user = { username: 'test', tenant: DEFAULT_TENANT };

test('a copy shows its past and goes its own way, and the original is untouched', async () => {
  const { mill } = await openTestNode();
  const parent = p()
    .businessRuleTask('decide', { decision: 'rate', resultVariable: 'rate' })
    .callActivity('call', { process: 'child' })
    .serviceTask('after', job('after'))
    .end();
  await mill.deploy([parent.build(), child('inside'), rate('3')]);
  const { key } = await mill.start('p', { n: 1 });
  await mill.suspend(key);
  const [history, waits] = [await mill.getHistory(key), await mill.getWaits(key)];
  const inside = waits.find(({ kind }) => kind === 'job');

  const session = await mill.debug({ instanceKey: inside.processInstanceKey });
  expect(session.view).toMatchObject({ processId: 'p', canStepBack: false, jobs: [{ key: inside.key }] });
  expect((await session.getHistory()).slice(0, history.length)).toEqual(history);
  await session.setVariables({ n: 2 }, { at: key });
  await session.setMocks([{ jobType: '*' }]);
  expect((await session.run()).status).toBe('completed');
  expect(await mill.getHistory(key)).toEqual(history);
  expect(await mill.getVariables(key)).toEqual({ n: 1, rate: 3 });
  await expect(mill.debug({ instanceKey: inside.key })).rejects.toThrow(/no process instance/);
});

test('nothing leaves a session: no job, signal, subscription, instance or definition', async () => {
  const { mill } = await openTestNode();
  const listener = defineProcess('listener').start().catchEvent('hear', { signal: 's' }).end().build();
  await mill.deploy([listener]);
  const { key } = await mill.start('listener');
  const handler = vi.fn(() => ({}));
  mill.work('a', handler);
  const built = p()
    .parallelGateway('fork', (g) =>
      g
        .branch((path) => path.throwEvent('shout', { signal: 's' }))
        .branch((path) => jobs('a')(path.task('dawdle').catchEvent('hear', { signal: 's' })))
        .branch((path) => path.catchEvent('m', { message: 'm', correlationKey: '="k"' })),
    )
    .end();
  const session = await mill.debug({ resources: [built.build()] });
  expect(jobsAt(await session.run())).toEqual(['a']);
  await expect(mill.correlateMessage('m', { correlationKey: 'k' })).rejects.toMatchObject({
    code: 'NOT_FOUND',
  });
  expect((await mill.searchInstances()).items).toMatchObject([{ processInstanceKey: key, state: 'ACTIVE' }]);
  expect((await mill.searchProcessDefinitions()).items).toHaveLength(1);
  expect(handler).not.toHaveBeenCalled();
});

test('locks are granted at once, also to a copy of an instance that waits for one', async () => {
  const { mill } = await openTestNode();
  const locks = tag('tm:locks', {}, tag('tm:lock', { name: 'one' }), tag('tm:lock', { name: 'two' }));
  const { name, content } = model('p', chain(start(), task('a', {}, locks), end()));
  await mill.deploy([
    { name, content: content.replace('<definitions', `<definitions xmlns:tm="urn:tidemill:bpmn:1"`) },
  ]);
  await mill.start('p');
  const { key } = await mill.start('p');
  await eventually(async () => expect(await mill.getWaits(key)).toMatchObject([{ kind: 'lock' }]));
  const fresh = await mill.debug('p');
  expect(stoppedAt(await fresh.step())).toEqual(['a']);
  expect(jobsAt(await fresh.step())).toEqual(['a']);
  const copy = await mill.debug({ instanceKey: key });
  await copy.completeJob('a');
  expect((await copy.run()).status).toBe('completed');
  expect(await mill.getWaits(key)).toMatchObject([{ kind: 'lock' }]);
});

test("given files hide what is deployed, and the tenant's deployments fill in the rest", async () => {
  const { mill, client } = await openTestNode();
  const parent = (binding) =>
    p()
      .businessRuleTask('decide', { decision: 'rate', resultVariable: 'rate' })
      .callActivity('call', { process: 'child', binding })
      .end()
      .build();
  await mill.deploy([parent('latest'), child('deployed'), rate('1')]);
  const outcome = async (source, of = mill) => {
    const view = await (await of.debug(source)).run();
    return [variablesOf(view).rate, ...jobsAt(view), ...view.incidents.map(({ errorType }) => errorType)];
  };
  expect(await outcome('p')).toEqual([1, 'deployed']);
  expect(await outcome({ resources: [parent('latest'), rate('2')] })).toEqual([2, 'deployed']);
  expect(await outcome({ resources: [parent('deployment'), child('given')] })).toEqual([1, 'given']);
  expect(await outcome({ processId: 'p', resources: [child('given')] })).toEqual([1, 'given']);
  expect(await outcome({ resources: [parent('latest')] }, client({}, 'other'))).toEqual([
    undefined,
    'CALLED_DECISION_ERROR',
  ]);

  const broken = {
    name: 'b.bpmn',
    content: definitions(processTag('b', chain(start(), tag('serviceTask', { id: 'bare' })))),
  };
  await expect(mill.debug({ resources: [broken] })).rejects.toThrow(/b\.bpmn.*'bare'/);
  await expect(mill.debug({ resources: [rate('1')] })).rejects.toThrow(/no executable process/);
  await expect(mill.debug({ processId: 'p', version: 2 })).rejects.toThrow(/with the version 2/);
  await expect(mill.debug({ processId: 'p', startEventId: 'x' })).rejects.toThrow(
    /start events of 'p': 'start'/,
  );
  await expect(mill.debug({})).rejects.toThrow(/give one of/);
  expect(await mill.getDebugSessions()).toHaveLength(4);
});

test('a session is its own user’s, and a call that is sent again acts once', async () => {
  const { mill, services, client } = await openTestNode();
  await mill.deploy([tasks('p', 'a')]);
  const { key } = await mill.start('p');
  const call = (name, input, sequence, who = user, answeredBelow = 0) =>
    runOperation(services, who, name, input, {
      client: `${who.tenant}/${who.username}`,
      sequence,
      answeredBelow,
    });
  const [{ id }, again] = await Promise.all(
    [1, 1].map((sequence) => call('openDebugSession', { processId: 'p' }, sequence)),
  );
  expect(again.id).toBe(id);
  const step = { id, command: { kind: 'step' } };
  await call('commandDebugSession', step, 2);
  expect(stoppedAt(await call('commandDebugSession', step, 2))).toEqual(['a']);
  expect(jobsAt(await call('commandDebugSession', step, 3, user, 3))).toEqual(['a']);
  await expect(call('commandDebugSession', step, 2)).rejects.toThrow(/answered already/);

  for (const other of [
    { ...user, username: 'other' },
    { ...user, tenant: 'other' },
  ]) {
    await expect(call('getDebugSession', { id }, 1, other)).rejects.toMatchObject({ code: 'NOT_FOUND' });
    expect(await call('getDebugSessions', {}, 2, other)).toEqual([]);
    await call('closeDebugSession', { id }, 3, other);
  }
  await expect(client({}, 'other').debug({ instanceKey: key })).rejects.toMatchObject({ code: 'NOT_FOUND' });
  const session = await mill.getDebugSession(id);
  await session.close();
  await session.close();
  expect(await mill.getDebugSessions()).toEqual([]);
});

async function limitedTo(limits) {
  const node = await openTestNode();
  const debuggers = (node.services.debuggers = new Debuggers({ ...node.services, limits }));
  await node.mill.deploy([p().merge('again').serviceTask('a', job('a')).goto('again').build()]);
  return { ...node, debuggers };
}

test('sessions are counted by user and by node, and expire when idle', async () => {
  const { debuggers } = await limitedTo({ sessionsMax: 3, sessionsPerUserMax: 2, idleMs: 1000 });
  const open = (username) => debuggers.open({ ...user, username }, { processId: 'p' }, SILENT_LOGGER);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  try {
    const outcomes = await Promise.allSettled(['test', 'test', 'test', 'b', 'c'].map(open));
    expect(outcomes.map(({ reason }) => reason?.code)).toEqual([
      undefined,
      undefined,
      'INVALID_STATE',
      undefined,
      'RESOURCE_EXHAUSTED',
    ]);
    vi.advanceTimersByTime(600);
    debuggers.get(user, outcomes[0].value.id);
    vi.advanceTimersByTime(600);
    expect(debuggers.list(user)).toMatchObject([{ id: outcomes[0].value.id }]);
    await open('c');
  } finally {
    vi.useRealTimers();
    debuggers.close();
  }
});

test('a full session stops, and can still be read and stepped back', async () => {
  const { mill } = await limitedTo({
    eventsMax: 200,
    eventBytesMax: 5000,
    sourceBytesMax: 100,
    mockBytesMax: 100,
  });
  const large = { text: 'x'.repeat(5000) };
  const session = await mill.debug('p');
  expect(await refusal(session, () => session.setVariables(large))).toMatch(/at most 5000 bytes/);
  expect(await refusal(session, () => session.setMocks([{ jobType: 'a', variables: large }]))).toMatch(
    /larger than 100 bytes/,
  );
  expect(await refusal(session, () => session.setWatches(Array(101).fill('1')))).toMatch(/watches.*100/);
  await session.setMocks([{ jobType: 'a' }]);
  expect((await session.run()).stop).toMatchObject({
    reason: 'limit',
    message: expect.stringMatching(/200 events/),
  });
  expect(await refusal(session, () => session.step())).toMatch(/200 events/);
  await session.stepBack();
  await session.step();
  await expect(mill.debug({ resources: [tasks('q', 'a')] })).rejects.toThrow(
    /files are larger than 100 bytes/,
  );
  await expect(mill.debug({ instanceKey: (await mill.start('p', large)).key })).rejects.toMatchObject({
    code: 'PAYLOAD_TOO_LARGE',
  });
});

test('a view leaves out what is too much, but never the token that moves next', async () => {
  const { mill } = await limitedTo({ viewTokensMax: 4, viewVariableBytesMax: 100 });
  const resources = [
    p()
      .serviceTask('a', job('a', { multiInstance: { count: 10 } }))
      .end()
      .build(),
  ];
  const breakpoints = [{ elementId: 'a', condition: 'loopCounter = 8' }];
  const session = await mill.debug({
    resources,
    breakpoints,
    variables: { long: 'x'.repeat(200), short: 1 },
  });
  const view = await session.run();
  expect(view).toMatchObject({ omittedTokenCount: 7 });
  expect(view.tokens.at(-1)).toMatchObject({ key: view.focusKey, stopped: true });
  expect(view.scopes[0]).toMatchObject({ variables: { short: 1 }, omitted: ['long'] });
  expect((await session.evaluate('string length(long)')).value).toBe(200);
});

test('a console can do it all over REST', async () => {
  const { server, ok, call } = await startTestServer();
  try {
    const resource = tasks('p', 'a');
    const { id } = await ok('POST', '/api/debug-sessions', {
      resources: [resource],
      breakpoints: [{ elementId: 'end' }],
    });
    const path = `/api/debug-sessions/${id}`;
    await ok('POST', `${path}/commands`, { command: { kind: 'run' } });
    const done = await call(
      'POST',
      `${path}/commands`,
      '{"command":{"kind":"completeJob","variables":{"n":12345678901234567890}}}',
    );
    expect([stoppedAt(done.body), done.text.includes('"n":12345678901234567890')]).toEqual([['end'], true]);
    expect(await ok('GET', path)).toEqual(done.body);
    expect(await ok('POST', `${path}/evaluation`, { expression: 'n > 1' })).toMatchObject({ value: true });
    expect(pathOf((await ok('GET', `${path}/history`)).items)).toEqual(['start', 'a']);
    expect(await ok('GET', `${path}/xml?processId=p`)).toEqual({ processId: 'p', xml: resource.content });
    expect((await ok('GET', '/api/debug-sessions')).items).toMatchObject([{ id, status: 'paused' }]);
    expect((await call('POST', `${path}/commands`, { command: { kind: 'back', count: 0 } })).status).toBe(
      400,
    );
    expect((await call('GET', path, undefined, { authorization: null })).status).toBe(401);
    expect((await call('DELETE', path)).status).toBe(204);
    expect((await call('GET', path)).status).toBe(404);
    const { paths } = await ok('GET', '/api/openapi.json');
    expect(JSON.stringify(paths['/api/debug-sessions/{id}/commands'])).toMatch(/advanceClock/);
  } finally {
    await server.close();
  }
});
