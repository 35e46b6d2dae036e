import { expect, test } from 'vitest';
import { BpmnError } from '../../src/index.js';
import { Coverage, createTestEngine } from '../../src/testing/index.js';
import { defineProcess, engineWith, jobs, jobsThenEnd, NOW, run } from '../support/kit.js';

const model = () =>
  jobs('a')(defineProcess('p').start('start'))
    .boundary('late', { timer: { duration: 'PT1H' } }, (path) => path.end('lost'))
    .catchEvent('m', { message: 'paid', correlationKey: '=id' })
    .end('end');

test('an assertion that fails says where the instance waits, and for what', async () => {
  const { instance } = await run(model(), { id: 7 });
  await expect(instance.expectCompleted()).rejects.toThrow(
    "Expected the instance to have completed, but 'a' waits for the timer of 'late' at 2030-01-01T01:00:00.000Z, and 'a' waits for the job 'a'.\nIt has passed start",
  );
  await instance.complete('a');
  const standing = "but 'm' waits for the message 'paid' with the key '7'";
  for (const refuted of [
    () => instance.expectWaitingAt('a'),
    () => instance.expectWaitingAt(),
    () => instance.expectWaitingAt('m', 'a'),
    () => instance.expectTerminated(),
    () => instance.expectIncident('m'),
    () => instance.expectPassed('a', 'start'),
    () => instance.expectNotPassed('a'),
    () => instance.complete('m'),
  ])
    await expect(refuted()).rejects.toThrow(standing);
  await expect(instance.expectVariables({ id: '7' })).rejects.toThrow('but it has { id: 7 }');
});

test('an incident is not a wait at its element', async () => {
  const { instance } = await run(model());
  await instance.complete('a');
  await expect(instance.expectWaitingAt('m')).rejects.toThrow(
    "'m' has an incident: At 'm', the correlation key 'id'",
  );
});

test('a mock is a handler: it can fail, throw a business error, and use the engine', async () => {
  const engine = await engineWith(
    jobs('a')(defineProcess('p').start()).boundary('e', { error: 'E' }, jobsThenEnd('b')).end(),
  );
  let calls = 0;
  engine.mock('a', () => Promise.reject(new Error(`try ${++calls}`)));
  const instance = await engine.start('p');
  await instance.expectIncident('a', 'try 3');
  engine.mock('a', async () => {
    await engine.broadcastSignal('s');
    throw new BpmnError('E');
  });
  await instance.resolveIncident('a');
  await instance.expectWaitingAt('b');
});

test('the clock moves only when it is told, and only forwards', async () => {
  const { engine, instance } = await run(model());
  expect(engine.now.toISOString()).toBe(NOW);
  await engine.advance(3_599_999);
  await instance.expectWaitingAt('a');
  await expect(engine.advance('soon')).rejects.toThrow("'soon' is not an ISO 8601 duration");
  await expect(engine.advanceTo(NOW)).rejects.toThrow('cannot go back');
  await engine.advance(1);
  await instance.expectPassed('late', 'lost');
});

test('coverage adds up over engines', async () => {
  const coverage = new Coverage();
  expect(() => coverage.expect()).toThrow('No coverage');
  const first = await createTestEngine({ deploy: [model().build()], coverage });
  await first.start('p');
  await first.advance('PT1H');
  expect(await first.coverage()).toMatchObject([
    { processId: 'p', missedElements: ['m', 'end'], ratio: 0.6 },
  ]);
  await first.close();
  expect(() => coverage.expect()).toThrow("'p' is 60% covered, and misses m, end");

  const second = await createTestEngine({ deploy: [model().build()], coverage });
  await second.mock('a').start('p', { id: 1 });
  await second.publishMessage('paid', { correlationKey: 1 });
  await second.close();
  expect(coverage.report()).toEqual([{ processId: 'p', ratio: 1, missedElements: [], missedFlows: [] }]);
});

test('an element that no process has cannot be said not to have been passed', async () => {
  const { instance } = await run(jobsThenEnd('ship')(defineProcess('p').start()));
  await instance.expectNotPassed('ship');
  await expect(instance.expectNotPassed('shipp')).rejects.toThrow("No deployed process has 'shipp'");
});
