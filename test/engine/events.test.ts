import { expect, test } from 'vitest';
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
const TRIGGERS = {
  timer: [{ timer: { duration: 'PT1H' } }, (engine) => engine.advance('PT1H')],
  message: [
    { message: 'm', correlationKey: '="k"' },
    (engine) => engine.publishMessage('m', { correlationKey: 'k' }),
  ],
  signal: [{ signal: 's' }, (engine) => engine.broadcastSignal('s')],
  condition: [{ condition: '=go' }, (_engine, instance) => instance.setVariables({ go: true })],
};
const CASES = Object.keys(TRIGGERS).flatMap((kind) => [
  [kind, true],
  [kind, false],
]);

test.each(Object.keys(TRIGGERS))('a %s catch event waits', async (kind) => {
  const [event, cause] = TRIGGERS[kind];
  const { engine, instance } = await run(p().catchEvent('e', event).end());
  expect(await instance.waits()).toMatchObject([{ kind, elementId: 'e' }]);
  await cause(engine, instance);
  await instance.expectCompleted();
});

test.each(CASES)('a %s boundary event (interrupting: %s)', async (kind, interrupting) => {
  const [event, cause] = TRIGGERS[kind];
  const { engine, instance } = await run(
    jobs('a')(p())
      .boundary('e', { ...event, interrupting }, jobsThenEnd('side'))
      .end(),
  );
  const finished = await engine.start('p');
  await finished.complete('a');
  await cause(engine, instance);
  await instance.expectWaitingAt('side', ...(interrupting ? [] : ['a']));
  await finished.expectNotPassed('e');
});

test.each(CASES)(
  'a %s event sub-process (interrupting: %s) and a token that waits at a join',
  async (kind, interrupting) => {
    const [event, cause] = TRIGGERS[kind];
    const { engine, instance } = await run(
      p()
        .parallelGateway('fork', (g) => g.branch(jobs('a')).branch(jobs('b')))
        .end('end')
        .eventSubProcess('sub', (sub) => jobsThenEnd('side')(sub.start({ ...event, interrupting }))),
    );
    await instance.complete('a');
    await cause(engine, instance);
    await instance.expectWaitingAt('side', ...(interrupting ? [] : ['b', 'fork_join']));
    await instance.complete('side');
    if (!interrupting) await instance.complete('b');
    await instance.expectCompleted();
    expect(await timesPassed(instance, 'end')).toBe(interrupting ? 0 : 1);
  },
);

test.each([
  ['R/PT1H', 48],
  ['R3/PT1H', 3],
  ['0 0 9,17 * * *', 4],
  ['R/2030-01-02T00:00:00Z/PT12H', 3],
])('the cycle %s fires %i times in two days, on a boundary and as a start', async (cycle, times) => {
  const { engine, instance } = await run(
    jobs('a')(p())
      .boundary('tick', { timer: { cycle }, interrupting: false }, (path) => path.end())
      .end(),
    {},
    defineProcess('timed').start({ timer: { cycle } }).end(),
  );
  await engine.advance('P2D');
  expect(await timesPassed(instance, 'tick')).toBe(times);
  expect(await engine.instances('timed')).toHaveLength(times);
});

test.each([
  [{ date: '2030-07-01T09:00:00+02:00' }, '2030-07-01T07:00:00.000Z'],
  [{ date: '2030-07-01T09:00:00+02:00[Europe/Berlin]' }, '2030-07-01T07:00:00.000Z'],
  [{ date: '=date and time("2030-07-01T09:00:00@America/New_York")' }, '2030-07-01T13:00:00.000Z'],
  [{ date: '=now() + duration("P1M")' }, '2030-02-01T00:00:00.000Z'],
  [{ duration: '=duration("PT90M")' }, '2030-01-01T01:30:00.000Z'],
  [{ duration: 'P1Y2M' }, '2031-03-01T00:00:00.000Z'],
  [{ cycle: 'TZ=Asia/Tokyo 0 0 8 * * *' }, '2030-01-01T23:00:00.000Z'],
  [{ cycle: '@monthly' }, '2030-02-01T00:00:00.000Z'],
  [{ cycle: '0 0 9 ? * MON-FRI' }, '2030-01-01T09:00:00.000Z'],
  [{ cycle: '0 0/15 * * * *' }, '2030-01-01T00:15:00.000Z'],
  [{ cycle: '0 0 0 L * *' }, '2030-01-31T00:00:00.000Z'],
])('the timer %j is due at %s', async (timer, dueDate) => {
  const { instance } = await run(
    jobs('a')(p())
      .boundary('t', { timer }, (path) => path.end())
      .end(),
  );
  expect(await waitsOf(instance, 'timer')).toMatchObject([{ dueDate }]);
});

test('a daily cycle in a time zone keeps its hour across a change of clocks', async () => {
  const cycle = 'R/2030-03-30T09:00:00+01:00[Europe/Berlin]/P1D';
  const { engine, instance } = await run(
    jobs('a')(p())
      .boundary('t', { timer: { cycle }, interrupting: false }, (path) => path.end())
      .end(),
  );
  await engine.advanceTo('2030-03-30T08:00:00Z');
  expect(await waitsOf(instance, 'timer')).toMatchObject([{ dueDate: '2030-03-31T07:00:00.000Z' }]);
});

test('a message that started an instance is not consumed by it again', async () => {
  const engine = await engineWith(
    defineProcess('p')
      .start({ message: 'm' })
      .catchEvent('again', { message: 'm', correlationKey: '=id' })
      .end(),
  );
  await engine.publishMessage('m', { correlationKey: 'k', variables: { id: 'k' }, timeToLiveMs: 60_000 });
  const [instance] = await engine.instances('p');
  await instance.expectWaitingAt('again');
  await engine.publishMessage('m', { correlationKey: 'k', timeToLiveMs: 60_000 });
  await instance.expectCompleted();
  expect(await engine.instances('p')).toHaveLength(1);
});

test('a conditional start event starts its process when it holds', async () => {
  const engine = await engineWith(defineProcess('p').start('hot', { condition: '=degrees > 30' }).end());
  expect((await engine.mill.evaluateConditions({ degrees: 30 })).processInstances).toEqual([]);
  await engine.mill.evaluateConditions({ degrees: 31 });
  const [instance] = await engine.instances('p');
  await instance.expectPassed('hot');
  await instance.expectVariables({ degrees: 31 });
});

test('a condition that holds only for a moment still fires', async () => {
  const set = (path, id, expression) => path.scriptTask(id, { expression, resultVariable: 'level' });
  const { instance } = await run(
    p()
      .subProcess('sub', (sub) => jobs('a')(set(set(sub.start(), 'up', '=9'), 'down', '=0')).end())
      .boundary('high', { condition: '=level > 5', interrupting: false }, jobsThenEnd('alarm'))
      .end(),
  );
  await instance.expectWaitingAt('a', 'alarm');
});

test('a thrown signal reaches other processes with its mapped variables', async () => {
  const engine = await engineWith(
    p()
      .throwEvent('t', { signal: 's', inputs: { from: '=who' } })
      .end(),
    defineProcess('listener').start({ signal: 's' }).end(),
  );
  await engine.start('p', { who: 'p' });
  expect(await (await engine.instances('listener'))[0].variables()).toEqual({ from: 'p' });
});

test('an error goes to the innermost catch, and a named code before a catch-all', async () => {
  const engine = await engineWith(
    p()
      .subProcess('sub', (sub) =>
        jobs('a')(sub.start())
          .boundary('own', { error: 'OWN' }, jobsThenEnd('x'))
          .end()
          .eventSubProcess('esp', (esp) => jobsThenEnd('y')(esp.start({ error: 'INNER' }))),
      )
      .boundary('any', { error: true }, jobsThenEnd('z'))
      .boundary('named', { error: 'OUTER', outputs: { why: '=reason' } }, jobsThenEnd('w'))
      .end(),
  );
  for (const [code, at] of Object.entries({ OWN: 'x', INNER: 'y', OTHER: 'z', OUTER: 'w' })) {
    const instance = await engine.start('p');
    await instance.throwError('a', code, { reason: code });
    await instance.expectWaitingAt(at);
    expect(await instance.variables()).toEqual(code === 'OUTER' ? { why: code } : { reason: code });
  }
});

test('an uncaught error is an incident, and an uncaught escalation is not', async () => {
  const { instance } = await run(
    jobs('a')(p()).throwEvent('up', { escalation: 'UP' }).end('boom', { error: '=code' }),
    { code: 'E2' },
  );
  await instance.throwError('a', 'E1');
  await instance.expectIncident('a', "Nothing catches the error 'E1' thrown at 'a'");
  await instance.resolveIncident('a');
  await instance.complete('a');
  await instance.expectIncident('boom', "Nothing catches the error 'E2' thrown at 'boom'");
});

test.each([true, false])('an escalation (interrupting: %s) crosses a call', async (interrupting) => {
  const { instance } = await run(
    p()
      .callActivity('call', { process: 'child' })
      .boundary('e', { escalation: 'UP', interrupting }, jobsThenEnd('side'))
      .end(),
    {},
    jobs('on')(defineProcess('child').start().throwEvent('up', { escalation: 'UP' })).end(),
  );
  await instance.expectWaitingAt('side', ...(interrupting ? [] : ['on']));
});

test('a terminate end event ends its own scope only', async () => {
  const { instance } = await run(
    jobs('after')(
      p().subProcess('sub', (sub) =>
        sub
          .start()
          .parallelGateway('fork', (g) =>
            g.branch(jobsThenEnd('slow')).branch((path) => jobs('fast')(path).end({ terminate: true })),
          ),
      ),
    ).end(),
  );
  await instance.complete('fast');
  await instance.expectWaitingAt('after');
});

const undoable =
  (id, more = {}) =>
  (path) =>
    path.serviceTask(id, job(id, more)).compensateWith((undo) => undo.serviceTask(`undo-${id}`, job('undo')));

test('compensation undoes what has completed, inside sub-processes too, once', async () => {
  const done = undoable('a')(p()).subProcess('sub', (sub) =>
    undoable('b', { multiInstance: { count: 2 } })(sub.start()).end(),
  );
  const engine = await engineWith(
    undoable('later')(
      done.throwEvent('undo', { compensate: true }).throwEvent('again', { compensate: true }),
    ).end(),
  );
  const instance = await engine.mock('a').mock('b').start('p');
  await instance.expectWaitingAt('undo-a', 'undo-b');
  engine.mock('undo');
  await instance.expectWaitingAt('later');
  expect((await instance.path()).filter((id) => id.startsWith('undo-'))).toEqual(['undo-b', 'undo-a']);
});

test('compensation can name one activity, and works from an event sub-process', async () => {
  const engine = await engineWith(
    jobs('c')(undoable('b')(undoable('a')(p())).throwEvent('one', { compensate: 'a' }))
      .end()
      .eventSubProcess('esp', (esp) => esp.start({ error: true }).end({ compensate: true })),
  );
  const instance = await engine.mock('a').mock('b').start('p');
  await instance.expectWaitingAt('undo-a');
  await instance.complete('undo-a');
  await instance.throwError('c', 'E');
  await instance.expectWaitingAt('undo-b');
  await instance.complete('undo-b');
  await instance.expectCompleted();
});

test('cancelling a transaction ends its work, compensates, and only then leaves by the boundary', async () => {
  const { instance } = await run(
    p()
      .transaction('tx', (tx) =>
        undoable('a')(tx.start()).parallelGateway('fork', (g) =>
          g
            .branch((path) => undoable('b')(path).end())
            .branch((path) => jobs('c')(path).end({ cancel: true })),
        ),
      )
      .boundary('cancelled', { cancel: true }, jobsThenEnd('after'))
      .end(),
  );
  await instance.complete('a');
  await instance.complete('c');
  await instance.expectWaitingAt('undo-a');
  await instance.complete('undo-a');
  await instance.expectWaitingAt('after');
});

test("a job's own result does not interrupt its task", async () => {
  const { instance } = await run(
    jobs('a')(p()).boundary('e', { condition: '=go' }, jobsThenEnd('side')).end(),
  );
  await instance.complete('a', { go: true });
  await instance.expectCompleted();
});
