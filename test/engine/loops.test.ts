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
const each = (more = {}) => ({
  collection: '=items',
  element: 'item',
  output: { collection: 'results', element: '=result' },
  ...more,
});

test.each([false, true])('outputs keep the order of the items (sequential: %s)', async (sequential) => {
  const engine = await engineWith(
    p()
      .serviceTask('a', job('a', { multiInstance: each({ sequential }) }))
      .end(),
  );
  const instance = await engine.start('p', { items: [1, 2, 3] });
  expect(await waitsOf(instance, 'job')).toHaveLength(sequential ? 1 : 3);
  if (!sequential) await engine.mill.completeJob((await instance.waits())[2].key, { result: '3:3' });
  engine.mock('a', ({ variables }) => ({ result: `${variables.loopCounter}:${variables.item}` }));
  expect(await instance.variables()).toEqual({ items: [1, 2, 3], results: ['1:1', '2:2', '3:3'] });
  await (await engine.start('p', { items: [] })).expectVariables({ results: [] });
  await (
    await engine.start('p', { items: 5 })
  ).expectIncident('a', "the input collection 'items' must give a list");
});

test.each([false, true])('a completion condition ends the rest (sequential: %s)', async (sequential) => {
  const multiInstance = each({ sequential, completionCondition: '=numberOfCompletedInstances >= 2' });
  const { instance } = await run(jobs('after')(p().serviceTask('a', job('a', { multiInstance }))).end(), {
    items: [1, 2, 3, 4],
  });
  await instance.complete('a', { result: 'x' });
  await instance.complete('a', { result: 'y' });
  await instance.expectWaitingAt('after');
  await instance.expectVariables({ results: ['x', 'y', null, null] });
});

test.each([
  ['timer', { timer: { duration: 'PT1M' } }, (engine) => engine.advance('PT1M')],
  [
    'message',
    { message: 'm', correlationKey: '="k"' },
    (engine) => engine.publishMessage('m', { correlationKey: 'k' }),
  ],
  ['signal', { signal: 's' }, (engine) => engine.broadcastSignal('s')],
  ['condition', { condition: '=stop' }, (_engine, instance) => instance.setVariables({ stop: true })],
  ['error', { error: 'E' }, (_engine, instance) => instance.throwError('a', 'E')],
])('an interrupting %s boundary event ends every iteration, and fires once', async (_kind, event, cause) => {
  const { engine, instance } = await run(
    p()
      .subProcess('sub', { multiInstance: each() }, (sub) => jobs('a')(sub.start()).end())
      .boundary('b', event, jobsThenEnd('after'))
      .end(),
    { items: [1, 2, 3] },
  );
  await cause(engine, instance);
  expect((await instance.waits()).map(({ elementId }) => elementId)).toEqual(['after']);
  expect(await instance.variables()).not.toHaveProperty('results');
});

test('nested loops and called processes each see their own item', async () => {
  const engine = await engineWith(
    p()
      .subProcess(
        'rows',
        {
          multiInstance: {
            collection: '=table',
            element: 'items',
            output: { collection: 'all', element: '=results' },
          },
        },
        (row) => row.start().callActivity('call', { process: 'double', multiInstance: each() }).end(),
      )
      .end(),
    defineProcess('double')
      .start()
      .scriptTask('s', { expression: '=item * 2', resultVariable: 'result' })
      .end(),
  );
  const instance = await engine.start('p', { table: [[1, 2], [3]] });
  expect(await instance.variables()).toEqual({ table: [[1, 2], [3]], all: [[2, 4], [6]] });
});

test('a large loop without waits is not taken for an endless one', async () => {
  const { instance } = await run(
    p()
      .scriptTask('s', {
        expression: '=item',
        resultVariable: 'result',
        multiInstance: each({ collection: '=for i in 1..20000 return i', sequential: true }),
      })
      .end(),
  );
  expect((await instance.variables()).results.at(-1)).toBe(20_000);
});

test.each([
  [{ while: '=n < 3' }, 0, 3],
  [{ while: '=n < 3' }, 5, 1],
  [{ while: '=n < 3', testBefore: true }, 5, 0],
  [{ while: '=true', max: 4 }, 0, 4],
])('the standard loop %j from %i runs %i times', async (loop, n, times) => {
  const { instance } = await run(
    p().scriptTask('s', { expression: '=n + 1', resultVariable: 'n', loop }).end(),
    { n },
  );
  await instance.expectCompleted();
  expect(await timesPassed(instance, 's')).toBe(times);
});
