import { describe, expect, test } from 'vitest';
import {
  defineProcess,
  engineWith,
  job,
  jobs,
  jobsThenEnd,
  NOW,
  run,
  timesPassed,
  waitsOf,
} from '../support/kit.js';

const p = () => defineProcess('p').start();
const child = defineProcess('child').start().serviceTask('inner', job('inner')).end();
const whys = async (instance) => (await instance.waits()).map(({ why }) => why);

describe('suspending', () => {
  test('hands out no job, keeps a result, and takes its step on resuming', async () => {
    const { engine, instance } = await run(jobsThenEnd('a', 'b')(p()));
    await engine.mill.suspend(instance.key, { reason: 'audit' });
    engine.mock('a', { byMock: true });
    await engine.settle();
    expect(await instance.variables()).toEqual({});
    await instance.complete('a', { x: 1 });
    await instance.expectNotPassed('a');
    expect((await instance.waits()).map(({ kind }) => kind)).toEqual(['suspension', 'parked']);
    await engine.mill.resume(instance.key);
    await instance.expectWaitingAt('b');
    await instance.expectVariables({ x: 1 });
    const { items } = await engine.mill.searchAudit({
      filter: { subject: instance.key },
      sort: [{ field: 'auditKey' }],
    });
    expect(items.map(({ action, details }) => [action, details])).toEqual([
      ['instance.suspend', '{"reason":"audit"}'],
      ['instance.resume', '{}'],
    ]);
  });

  const race = p()
    .eventBasedGateway('race', (race) =>
      race
        .on('paid', { message: 'paid', correlationKey: '=id' }, (path) => path.end())
        .on('late', { timer: { duration: 'PT1H' } }, (path) => path.end()),
    )
    .build();

  test.each([
    ['PT30M', 'paid'],
    ['PT90M', 'late'],
  ])('a message after %s and a timer both wait, and %s, which was first, wins', async (delay, winner) => {
    const { engine, instance } = await run(race, { id: '1' });
    await engine.mill.suspend(instance.key);
    await engine.advance(delay);
    await engine.publishMessage('paid', { correlationKey: '1', variables: { amount: 5 } });
    await engine.advance('PT2H');
    expect(await instance.state()).toBe('ACTIVE');
    await engine.mill.resume(instance.key);
    await instance.expectCompleted();
    await instance.expectPassed(winner);
    expect((await instance.variables()).amount).toBe(winner === 'paid' ? 5 : undefined);
  });

  test('a kept message goes to another instance if this one is terminated', async () => {
    const { engine, instance } = await run(race, { id: '1' });
    const other = await engine.start('p', { id: '1' });
    await engine.mill.suspend(instance.key);
    await engine.publishMessage('paid', { correlationKey: '1' });
    expect(await other.state()).toBe('ACTIVE');
    await instance.cancel();
    await other.expectPassed('paid');
  });

  test('signals and conditions wait too, and user tasks refuse changes', async () => {
    const model = p()
      .parallelGateway('all', (all) =>
        all
          .branch((path) => path.catchEvent('sign', { signal: 'go' }))
          .branch((path) => path.catchEvent('when', { condition: '=ok = true' }))
          .branch((path) => path.userTask('task')),
      )
      .end();
    const { engine, instance } = await run(model);
    await engine.mill.suspend(instance.key);
    await engine.broadcastSignal('go');
    await instance.setVariables({ ok: true });
    await instance.expectNotPassed('sign', 'when');
    await expect(instance.complete('task')).rejects.toThrow('suspended instance');
    await engine.mill.resume(instance.key);
    await instance.complete('task');
    await instance.expectCompleted();
  });

  test.each([false, true])('reaches a called instance (async: %s), as terminating does', async (async) => {
    const { engine, instance } = await run(
      p().callActivity('call', { process: 'child', async }).end(),
      {},
      child,
    );
    const [called] = await engine.instances('child');
    const suspended = async () =>
      (await engine.mill.searchInstances({ filter: { isSuspended: true } })).items.length;
    await engine.mill.suspend(instance.key);
    expect(await suspended()).toBe(2);
    engine.mock('inner');
    await called.expectNotPassed('inner');
    await expect(engine.mill.resume(called.key)).rejects.toThrow('through its caller');
    await expect(engine.mill.suspend(called.key)).rejects.toThrow('suspended already');
    engine.mock('inner', null);
    await engine.mill.resume(instance.key);
    expect(await suspended()).toBe(0);
    await expect(engine.mill.resume(instance.key)).rejects.toThrow('is not suspended');
    await engine.mill.suspend(called.key);
    await instance.cancel();
    await called.expectTerminated();
    expect(await suspended()).toBe(0);
  });
});

describe('pausing', () => {
  test('a process holds its old and new instances and their timers, and no others', async () => {
    const engine = await engineWith(
      jobsThenEnd('a')(p().catchEvent('nap', { timer: { duration: 'PT1M' } })),
      child,
    );
    engine.mock('a').mock('inner');
    const old = await engine.start('p');
    await engine.mill.pause('process', 'p', { reason: 'bad tariff' });
    expect((await whys(old))[0]).toMatch(/; the process is paused$/);
    const young = await engine.start('p');
    await engine.advance('PT1H');
    await (await engine.start('child')).expectCompleted();
    expect([await old.path(), await young.path()].map((path) => path.length)).toEqual([1, 0]);
    expect(await engine.mill.getPauses()).toMatchObject([
      { kind: 'process', name: 'p', reason: 'bad tariff' },
    ]);
    await engine.mill.unpause('process', 'p');
    await old.expectCompleted();
    await young.expectWaitingAt('nap');
    expect(await engine.mill.getPauses()).toEqual([]);
    await expect(engine.mill.pause('process', 'nothing')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });

  test('a job type holds only those jobs', async () => {
    const engine = await engineWith(jobsThenEnd('a', 'b')(p()));
    await engine.mill.pause('jobType', 'b');
    engine.mock('a').mock('b');
    const instance = await engine.start('p');
    expect(await whys(instance)).toEqual(["A job of type 'b' is ready, but that job type is paused"]);
    await engine.mill.unpause('jobType', 'b');
    await instance.expectCompleted();
  });
});

describe('retrying and skipping', () => {
  test('a fault leaves other paths running, shows on ancestors, and is retried from them by cause', async () => {
    const model = p()
      .parallelGateway('both', (both) =>
        both.branch((path) => path.callActivity('call', { process: 'child' })).branch(jobs('other')),
      )
      .end();
    const { engine, instance } = await run(model, {}, child);
    const { mill } = engine;
    await instance.fail('inner', { message: 'Order 17 timed out' });
    await instance.complete('other');
    expect((await mill.getInstance(instance.key)).hasIncident).toBe(true);
    await expect(mill.retry(instance.key, { cause: 'other' })).rejects.toThrow('has no incident');
    await mill.retry(instance.key);
    await instance.complete('inner');
    await instance.expectCompleted();
  });

  test('a skip writes its variables and takes the flows that they choose', async () => {
    const model = p()
      .serviceTask('a', job('a', { outputs: { never: '=1' } }))
      .split((ways) => ways.when('=ok', jobsThenEnd('yes')).otherwise(jobsThenEnd('no')));
    const { engine, instance } = await run(model);
    await instance.fail('a');
    const before = await engine.mill.getHistory(instance.key);
    await expect(engine.mill.skip(instance.key, 'a')).rejects.toThrow(
      "the condition 'ok' must give true or false",
    );
    await expect(engine.mill.skip(instance.key, 'yes')).rejects.toThrow("No token is at 'yes'");
    await expect(engine.mill.skip(instance.key, 'nope')).rejects.toThrow("has no element 'nope'");
    expect(await engine.mill.getHistory(instance.key)).toEqual(before);
    await engine.mill.skip(instance.key, 'a', { variables: { ok: true } });
    await instance.expectWaitingAt('yes');
    expect(await instance.variables()).toEqual({ ok: true });
  });

  test('one iteration is skipped by key, and the loop goes on', async () => {
    const multiInstance = {
      collection: '=[1, 2]',
      sequential: true,
      output: { collection: 'all', element: '=one' },
    };
    const { engine, instance } = await run(p().serviceTask('a', job('a', { multiInstance })).end());
    await expect(engine.mill.skip(instance.key, 'a')).rejects.toThrow('2 tokens are at');
    const [{ elementInstanceKey }] = (
      await engine.mill.searchJobs({ filter: { processInstanceKey: instance.key } })
    ).items;
    await engine.mill.skip(instance.key, { elementInstanceKey }, { variables: { one: 'skipped' } });
    await instance.complete('a', { one: 'done' });
    expect(await instance.variables()).toEqual({ all: ['skipped', 'done'] });
  });
});

describe('rolling back', () => {
  const undoable = (path, id) =>
    path.serviceTask(id, job(id)).compensateWith((undo) => undo.serviceTask(`undo-${id}`, job('undo')));
  const recordUndos = (engine) => {
    const undos = [];
    engine.mock('undo', ({ elementId, variables }) => (undos.push([elementId, variables]), { junk: 1 }));
    return undos;
  };

  test('compensates in reverse, one at a time, and restores the variables', async () => {
    const { engine, instance } = await run(['a', 'b', 'c', 'd'].reduce(undoable, p()).end(), { n: 0 });
    await instance.complete('a', { n: 1 });
    await instance.complete('b', { n: 2, b: 'B' });
    await instance.complete('c', { n: 3, c: 'C' });
    await engine.mill.rollBack(instance.key, 'b');
    expect((await instance.waits()).map(({ kind, elementId }) => [kind, elementId])).toEqual([
      ['rollback', 'b'],
      ['job', 'undo-c'],
    ]);
    await expect(engine.mill.rollBack(instance.key, 'a')).rejects.toThrow(
      "while a rollback's compensation runs",
    );
    const undos = recordUndos(engine);
    await instance.expectWaitingAt('b');
    expect(undos).toEqual([
      ['undo-c', { n: 3, b: 'B', c: 'C' }],
      ['undo-b', { n: 2, b: 'B', c: 'C' }],
    ]);
    expect(await instance.variables()).toEqual({ n: 1 });

    await expect(engine.mill.rollBack(instance.key, 'c')).rejects.toThrow(
      'no task that this instance has completed',
    );
    await instance.complete('b', { again: true });
    await engine.mill.rollBack(instance.key, 'a');
    await instance.expectWaitingAt('a');
    expect(undos.slice(2).map(([id]) => id)).toEqual(['undo-b', 'undo-a']);
    await instance.complete('a', { late: 1 });
    const { items } = await engine.mill.searchVariables({ filter: { scopeKey: instance.key } });
    expect(items.map(({ name, value }) => [name, value]).sort()).toEqual([
      ['late', '1'],
      ['n', '0'],
    ]);
    for (const { variableKey, name } of items)
      expect((await engine.mill.getVariable(variableKey)).name).toBe(name);
  });

  test('goes back into a sub-process that has ended, with its variables and events', async () => {
    const model = p()
      .subProcess('sub', { inputs: { local: '=5' } }, (sub) => ['a', 'b'].reduce(undoable, sub.start()).end())
      .boundary('late', { timer: { duration: 'PT1H' } }, jobsThenEnd('chase'))
      .serviceTask('c', job('c'))
      .end();
    const { engine, instance } = await run(model);
    const undos = recordUndos(engine);
    await instance.complete('a', { local: 6 });
    await instance.complete('b', { local: 7 });
    await engine.mill.rollBack(instance.key, 'b');
    await instance.expectWaitingAt('b');
    expect(undos).toEqual([['undo-b', { local: 7 }]]);
    expect((await engine.mill.searchVariables({ filter: { name: 'local', value: '6' } })).items).toHaveLength(
      1,
    );
    await engine.advance('PT1H');
    await instance.expectWaitingAt('chase');
  });

  test('takes a token back from a join, keeps a wait that has lasted, and repeats one that has not', async () => {
    const model = p()
      .parallelGateway('all', (all) => all.branch(jobs('a')).branch(jobs('b')).branch(jobs('c')))
      .serviceTask('z', job('z'))
      .end();
    const { engine, instance } = await run(model);
    const keyOf = async (id) =>
      (await waitsOf(instance, 'job')).find(({ elementId }) => elementId === id).key;
    const lasting = await keyOf('c');
    await instance.complete('a');
    await instance.complete('b');
    await engine.mill.rollBack(instance.key, 'a');
    await instance.expectWaitingAt('a', 'b', 'c');
    expect(await keyOf('c')).toBe(lasting);
    for (const id of ['a', 'b', 'c', 'z']) await instance.complete(id);
    await instance.expectCompleted();
    expect(await timesPassed(instance, 'z')).toBe(1);
  });

  test('undoes each round of a loop with the values of that round', async () => {
    const model = undoable(jobs('first')(p()).merge('again'), 'pay').exclusiveGateway('more', (more) =>
      more.when('=id < 2', (path) => path.goto('again')).otherwise(jobsThenEnd('last')),
    );
    const { engine, instance } = await run(model);
    const undos = recordUndos(engine);
    await instance.complete('first');
    await instance.complete('pay', { id: 1 });
    await instance.complete('pay', { id: 2 });
    await engine.mill.rollBack(instance.key, 'first');
    await instance.expectWaitingAt('first');
    expect(undos).toEqual([
      ['undo-pay', { id: 2 }],
      ['undo-pay', { id: 1 }],
    ]);
  });

  test("a handler's incident holds the rollback until it is skipped", async () => {
    const { engine, instance } = await run(['a', 'b'].reduce(undoable, p()).end());
    await instance.complete('a');
    await engine.mill.rollBack(instance.key, 'a');
    await instance.throwError('undo-a', 'NO');
    await instance.expectIncident('undo-a');
    await engine.mill.skip(instance.key, 'undo-a');
    await instance.expectWaitingAt('a');
  });

  test('does not undo again what the model has compensated', async () => {
    const { engine, instance } = await run(
      jobsThenEnd('z')(undoable(p(), 'a').throwEvent('regret', { compensate: true })),
    );
    const undos = recordUndos(engine);
    await instance.complete('a');
    await engine.mill.rollBack(instance.key, 'a');
    await instance.expectWaitingAt('a');
    expect(undos).toHaveLength(1);
  });
});

test('each wait says since when and why', async () => {
  const model = p()
    .parallelGateway('all', (all) =>
      all
        .branch(jobs('a', 'b'))
        .branch((path) => path.userTask('task', { assignee: 'ann' }))
        .branch((path) => path.task('quick')),
    )
    .end();
  const { engine, instance } = await run(model);
  await engine.advance('PT1H');
  await instance.complete('a');
  const waits = Object.fromEntries(
    (await instance.waits()).map(({ kind, since, why }) => [kind, [since, why]]),
  );
  expect(waits).toEqual({
    job: [
      '2030-01-01T01:00:00.000Z',
      "A job of type 'b' is ready, but no worker has asked for this job type",
    ],
    'user-task': [NOW, "A user task waits for 'ann'"],
    join: [NOW, expect.stringMatching(/^The join waits for a token on '.+' from 'b' and '.+' from 'task'$/)],
  });
});
