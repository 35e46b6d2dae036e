import { describe, expect, test } from 'vitest';
import { defineProcess, job, jobs, jobsThenEnd, run, timesPassed, waitsOf } from '../support/kit.js';

const p = (options) => defineProcess('p', options).start();
const pairs = (map) =>
  Object.entries(map).map(([sourceElementId, targetElementId]) => ({ sourceElementId, targetElementId }));

async function withTarget(source, target, variables = {}, ...others) {
  const { engine, instance } = await run(source, variables, ...others);
  const { mill } = engine;
  const targetProcessDefinitionKey = (await mill.deploy([target.build()])).deployments[0].processDefinition
    .processDefinitionKey;
  const plan = (map) => ({ targetProcessDefinitionKey, mappingInstructions: map && pairs(map) });
  const refuses = async (map, reason) => {
    const before = await mill.getHistory(instance.key);
    await expect(mill.migrate(instance.key, plan(map))).rejects.toThrow(reason);
    expect((await mill.tryMigration(instance.key, plan(map))).refusals.join()).toContain(reason);
    expect(await mill.getHistory(instance.key)).toEqual(before);
  };
  return { engine, mill, instance, plan, refuses, migrate: (map) => mill.migrate(instance.key, plan(map)) };
}

describe('migration', () => {
  test('keeps the job, task and incident, and goes on in the target', async () => {
    const both = (a, task) => (all) =>
      all
        .branch((path) => path.serviceTask(a, job(a, { headers: { of: a } })))
        .branch((path) => path.userTask(task));
    const { mill, instance, migrate, refuses } = await withTarget(
      jobs('zero')(p()).parallelGateway('all', both('a', 'task')).end(),
      jobsThenEnd('added')(p().parallelGateway('all', both('b', 'form'))),
    );
    await instance.complete('zero');
    await instance.fail('a');
    await refuses({ a: 'b' }, "'task' is active, and has no mapping");
    await refuses({ a: 'form', task: 'form' }, 'a service task cannot become a user task');
    await refuses({ a: 'nothing' }, "has no element 'nothing'");
    await migrate({ a: 'b', task: 'form' });
    const migrated = (await mill.searchInstances({ filter: { processDefinitionVersion: 2 } })).items;
    expect(migrated).toHaveLength(1);
    const { processDefinitionKey } = migrated[0];
    expect((await mill.searchIncidents()).items).toMatchObject([{ elementId: 'b', processDefinitionKey }]);
    expect((await mill.searchUserTasks()).items).toMatchObject([{ elementId: 'form', processDefinitionKey }]);
    expect((await mill.searchJobs({ filter: { state: 'FAILED' } })).items).toMatchObject([
      { type: 'a', elementId: 'b', customHeaders: { of: 'a' } },
    ]);
    await instance.resolveIncident('b');
    for (const id of ['b', 'form', 'added']) await instance.complete(id);
    await instance.expectCompleted();
    await instance.expectPassed('zero', 'b', 'added');
    expect(
      (await mill.getHistory(instance.key)).find(
        ({ type, elementId }) => type === 'JobCreated' && elementId === 'a',
      ),
    ).toBeDefined();
  });

  test('a mapped timer keeps its time, an unmapped event closes, and a new one opens', async () => {
    const events = (duration, message) =>
      p()
        .userTask('t')
        .boundary('late', { timer: { duration } }, (path) => path.end())
        .boundary(message, { message, correlationKey: '=id' }, (path) => path.end())
        .end();
    const { engine, instance, migrate, refuses } = await withTarget(
      events('PT1H', 'old'),
      events('PT9H', 'new'),
      { id: '1' },
    );
    await instance.setVariables({ id: null });
    await refuses({ t: 't' }, 'the correlation key');
    await instance.setVariables({ id: '1' });
    await migrate({ t: 't', late: 'late' });
    expect(await waitsOf(instance, 'timer')).toMatchObject([{ dueDate: '2030-01-01T01:00:00.000Z' }]);
    await expect(engine.mill.correlateMessage('old', { correlationKey: '1' })).rejects.toMatchObject({
      code: 'NOT_FOUND',
    });
    await engine.publishMessage('new', { correlationKey: '1' });
    await instance.expectPassed('new');
  });

  test('a subscription follows into another process', async () => {
    const waits = (id) =>
      defineProcess(id).start().receiveTask('r', { message: 'm', correlationKey: '=id' }).end();
    const { engine, instance, migrate } = await withTarget(waits('p'), waits('q'), { id: '1' });
    await migrate({ r: 'r' });
    expect(await engine.instances('p')).toEqual([]);
    await engine.publishMessage('m', { correlationKey: '1' });
    await instance.expectCompleted();
  });

  const fork = (...ids) =>
    jobsThenEnd('z')(
      p().parallelGateway('all', (all) => ids.reduce((rest, id) => rest.branch(jobs(id)), all)),
    );

  test('a dry run finds that an added branch leaves the join waiting for ever', async () => {
    const { mill, instance, plan } = await withTarget(fork('a', 'b'), fork('a', 'b', 'c'));
    await instance.complete('a');
    const trial = await mill.tryMigration(instance.key, plan());
    expect(trial).toMatchObject({
      refusals: [],
      canFinish: 'no',
      problems: [{ code: 'deadlock', elementId: 'all_join' }],
    });
    expect((await mill.getInstance(instance.key)).processDefinitionVersion).toBe(1);
  });

  test('tokens at a join follow, and it fires once with a branch fewer', async () => {
    const { mill, instance, plan, migrate } = await withTarget(fork('a', 'b', 'c'), fork('b', 'a'));
    await instance.complete('a');
    await mill.modify(instance.key, { terminateInstructions: [{ elementId: 'c' }] });
    expect(await mill.tryMigration(instance.key, plan())).toMatchObject({ canFinish: 'yes' });
    await migrate({ b: 'b' });
    await instance.complete('b');
    await instance.expectWaitingAt('z');
  });

  test('scopes, loops, declared variables and compensation follow', async () => {
    const model = (options, tail) =>
      tail(
        p(options)
          .serviceTask('pay', job('pay'))
          .compensateWith((undo) => undo.serviceTask('refund', job('refund')))
          .subProcess('sub', { multiInstance: { count: 2 } }, (sub) => jobsThenEnd('a')(sub.start())),
      );
    const target = model({ variables: { n: 'integer', fresh: { type: 'integer', initial: '=7' } } }, (path) =>
      path.end({ compensate: true }),
    );
    const { instance, migrate, refuses } = await withTarget(
      model({}, (path) => path.end()),
      target,
      { n: 'x' },
    );
    await instance.complete('pay');
    await instance.complete('a');
    await refuses({ sub: 'sub', a: 'pay' }, 'would move from the scope');
    await refuses({ sub: 'sub', a: 'a' }, 'declared as integer');
    await instance.setVariables({ n: 1 });
    await migrate({ sub: 'sub', a: 'a' });
    await instance.complete('a');
    await instance.complete('refund');
    await instance.expectCompleted();
    await instance.expectVariables({ fresh: 7 });
  });

  test('a proposal pairs by id, then name, then job type', async () => {
    const source = p()
      .serviceTask('same', job('x'))
      .userTask('u1', { name: 'Review' })
      .serviceTask('s1', job('mail'))
      .userTask('gone')
      .end();
    const target = p()
      .serviceTask('same', job('y'))
      .userTask('u2', { name: 'Review' })
      .serviceTask('s2', job('mail'))
      .serviceTask('gone', job('z'))
      .end();
    const { mill, instance, plan } = await withTarget(source, target);
    const proposal = await mill.proposeMigration(
      (await mill.getInstance(instance.key)).processDefinitionKey,
      plan().targetProcessDefinitionKey,
    );
    expect(proposal.mappingInstructions).toEqual(
      expect.arrayContaining(pairs({ same: 'same', u1: 'u2', s1: 's2' })),
    );
    expect(proposal.unmappedElementIds).toEqual(['gone']);
  });

  test('one instance gets a step of its own', async () => {
    const { engine, instance } = await run(jobsThenEnd('a', 'b')(p()));
    await engine.mill.change(instance.key, { insert: { after: 'a', id: 'review', assignee: 'ann' } });
    const other = await engine.start('p');
    for (const each of [instance, other]) await each.complete('a');
    await instance.expectWaitingAt('review');
    await other.expectWaitingAt('b');
  });
});

describe('modification', () => {
  const nested = jobsThenEnd('z')(
    jobs('a')(p())
      .subProcess('sub', {}, (sub) => jobsThenEnd('b', 'c')(sub.start('in')))
      .boundary('late', { timer: { duration: 'PT1H' } }, (path) => path.end()),
  ).build();
  const move = (sourceElementId, targetElementId, more) => ({
    moveInstructions: [
      { sourceElementInstruction: { sourceType: 'byId', sourceElementId }, targetElementId, ...more },
    ],
  });

  test('moves a token into a sub-process, with variables and its events, and out again', async () => {
    const { engine, instance } = await run(nested);
    const variableInstructions = [{ variables: { global: 1 } }, { variables: { inner: 2 }, scopeId: 'sub' }];
    await engine.mill.modify(instance.key, move('a', 'c', { variableInstructions }));
    await instance.expectWaitingAt('c');
    expect(await instance.variables()).toEqual({ global: 1 });
    expect(await waitsOf(instance, 'timer')).toHaveLength(1);
    await engine.mill.modify(instance.key, move('c', 'b'));
    expect((await engine.mill.searchElementInstances({ filter: { elementId: 'sub' } })).items).toHaveLength(
      1,
    );
    await engine.mill.modify(instance.key, move('b', 'z'));
    expect((await instance.waits()).map(({ elementId }) => elementId)).toEqual(['z']);
    await engine.mill.modify(instance.key, { terminateInstructions: [{ elementId: 'z' }] });
    await instance.expectTerminated();
  });

  test.each([
    [{ activateInstructions: [{ elementId: 'z' }, { elementId: 'in' }] }, "'in' cannot be activated"],
    [{ activateInstructions: [{ elementId: 'late' }] }, "'late' cannot be activated"],
    [
      {
        activateInstructions: [{ elementId: 'z', variableInstructions: [{ variables: {}, scopeId: 'sub' }] }],
      },
      'neither',
    ],
    [
      { activateInstructions: [{ elementId: 'c' }], terminateInstructions: [{ elementId: 'sub' }] },
      'in a scope that is terminated',
    ],
    [{ terminateInstructions: [{ elementInstanceKey: '123' }] }, 'no active element instance'],
    [move('a', 'z'), 'would change nothing'],
  ])('%j is refused whole', async (modification, reason) => {
    const { engine, instance } = await run(nested);
    await instance.complete('a');
    const before = await engine.mill.getHistory(instance.key);
    await expect(engine.mill.modify(instance.key, modification)).rejects.toThrow(reason);
    expect(await engine.mill.getHistory(instance.key)).toEqual(before);
    await instance.complete('b');
    await instance.expectWaitingAt('c');
  });

  test('moves each iteration within its own scope, and needs an ancestor otherwise', async () => {
    const { engine, instance } = await run(
      p()
        .subProcess('sub', { multiInstance: { count: 2 } }, (sub) => jobsThenEnd('a', 'b')(sub.start()))
        .end(),
    );
    await expect(
      engine.mill.modify(instance.key, { activateInstructions: [{ elementId: 'b' }] }),
    ).rejects.toThrow('runs 2 times');
    await engine.mill.modify(instance.key, move('a', 'b'));
    engine.mock('b');
    await instance.expectCompleted();
    expect(await timesPassed(instance, 'b')).toBe(2);
  });

  test('forces a join that is stuck', async () => {
    const { engine, instance } = await run(
      p()
        .exclusiveGateway('x', (x) => x.when('=true', jobs('a')).otherwise(jobs('b')))
        .merge('join', { kind: 'parallel' })
        .userTask('next')
        .end(),
    );
    await instance.complete('a');
    await instance.expectIncident('p', 'no token is left');
    await engine.mill.modify(instance.key, { activateInstructions: [{ elementId: 'join' }] });
    await instance.expectWaitingAt('next');
  });
});
