import { describe, expect, test } from 'vitest';
import { BpmnError } from '../../src/index.js';
import { LIMITS } from '../../src/protocol/index.js';
import { chain, end, model, start, tag, task, tasks } from '../support/bpmn.js';
import { countOf, eventually, FORGETFUL, manualWorker, openTestNode } from '../support/node.js';

async function incidentOf(mill, processInstanceKey) {
  return eventually(async () => {
    const { items } = await mill.searchIncidents({ filter: { processInstanceKey, state: 'ACTIVE' } });
    expect(items).toHaveLength(1);
    return items[0];
  });
}

describe.each([
  ['in memory', {}],
  ['through the store', FORGETFUL],
])('jobs %s', (_name, settings) => {
  async function open(...models) {
    const node = await openTestNode({ settings });
    await node.mill.deploy(models.length > 0 ? models : [tasks('p', 'a')]);
    return node;
  }

  test('carry variables and headers, and their results reach the next step', async () => {
    const headers = tag('zeebe:taskHeaders', {}, tag('zeebe:header', { key: 'unit', value: 'fen' }));
    const { mill } = await open(model('p', chain(start(), task('a', {}, headers), task('b'), end())));
    mill.work('a', (job) => ({ unit: job.customHeaders.unit, big: job.variables.big + 1n }));
    mill.work('b', (job) => ({ seen: Object.keys(job.variables) }), { fetchVariables: ['unit', 'absent'] });
    const { variables } = await mill.run('p', { big: 9007199254740992n });
    expect(variables).toEqual({ big: 9007199254740993n, unit: 'fen', seen: ['unit'] });
  });

  test("a handler cannot change the engine's values, nor the caller the ones it passed", async () => {
    const { mill } = await open(tasks('p', 'a', 'b'));
    mill.work('a', (job) => void job.variables.order.items.push('by a'));
    mill.work('b', (job) => ({ count: job.variables.order.items.length }));
    const order = { items: ['one'] };
    const running = mill.run('p', { order });
    order.items.push('by the caller');
    expect((await running).variables).toEqual({ order: { items: ['one'] }, count: 1 });
  });

  test('a worker never holds more than its concurrency, and gets a stored backlog oldest first', async () => {
    const { mill, ownership } = await open();
    for (let index = 0; index < 12; index++) await mill.start('p', { index });
    // A job that is still in memory may overtake those that must be loaded.
    if (settings === FORGETFUL)
      await eventually(() => expect(ownership.runtime.gauges().residentInstances).toBe(0));
    const { arrived, next } = manualWorker(mill, 'a', { concurrency: 3 });
    const seen = [];
    for (let left = 12; left > 0; left--) {
      await eventually(() => expect(arrived).toHaveLength(Math.min(3, left)));
      const job = await next();
      seen.push(job.variables.index);
      job.complete();
    }
    expect(seen.toSorted((a, b) => a - b)).toEqual([...Array(12).keys()]);
    expect(seen.indexOf(0)).toBeLessThan(seen.indexOf(11));
  });

  test('a job that times out goes out again under its key, and only one result counts', async () => {
    const { mill } = await open(tasks('p', 'a', 'b'));
    const slow = manualWorker(mill, 'a', { timeoutMs: 50, concurrency: 1 });
    const { key } = await mill.start('p');
    const first = await slow.next();
    const second = await manualWorker(mill, 'a').next();
    expect(second).toMatchObject({ key: first.key, attempt: 2, retries: 3 });
    second.complete({ by: 'second' });
    const after = await manualWorker(mill, 'b').next();
    first.complete({ by: 'first' });
    await slow.worker.close();
    after.complete();
    expect((await mill.result(key)).variables).toEqual({ by: 'second' });
    expect(countOf(await mill.getHistory(key), 'JobCompleted', 'a')).toBe(1);
  });

  test('a failure from an attempt that has timed out costs no retry', async () => {
    const { mill } = await open();
    const slow = manualWorker(mill, 'a', { timeoutMs: 50, concurrency: 1 });
    const { key } = await mill.start('p');
    const first = await slow.next();
    await manualWorker(mill, 'a').next();
    first.fail(new Error('late'));
    await slow.worker.close();
    expect(countOf(await mill.getHistory(key), 'JobFailed')).toBe(0);
  });

  test('retries back off, end in an incident, and go on when it is resolved', async () => {
    const { mill } = await open();
    const times = [];
    const handler = (job) => {
      times.push(Date.now());
      if (!job.variables.fixed) throw new Error('no line');
    };
    mill.work('a', handler, { backoffMs: (attempt) => 100 * attempt });
    const { key } = await mill.start('p');
    const incident = await incidentOf(mill, key);
    expect(incident).toMatchObject({ errorType: 'JOB_NO_RETRIES', errorMessage: 'no line', elementId: 'a' });
    expect(times).toHaveLength(3);
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(100);
    expect(times[2] - times[1]).toBeGreaterThanOrEqual(200);
    await expect(mill.result(key, { rejectOnIncident: true })).rejects.toThrow("incident at 'a': no line");

    await mill.setVariables(key, { fixed: true });
    await mill.resolveIncident(incident.incidentKey);
    await mill.result(key);
    expect((await mill.getIncident(incident.incidentKey)).state).toBe('RESOLVED');
    await expect(mill.resolveIncident(incident.incidentKey)).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });

  test('a business error that nothing catches is an incident, without retries', async () => {
    const { mill } = await open();
    mill.work('a', () => Promise.reject(new BpmnError('NO_CREDIT', 'the balance is empty')));
    const incident = await incidentOf(mill, (await mill.start('p')).key);
    expect(incident.errorType).toBe('UNHANDLED_ERROR_EVENT');
    expect(incident.errorMessage).toMatch(/NO_CREDIT.*'a'.*the balance is empty/);
  });

  test('a result that cannot be stored fails its own job and no other', async () => {
    const { mill } = await open(model('p', chain(start(), task('a', { retries: 1 }), end())));
    const results = {
      huge: { text: 'x'.repeat(LIMITS.variablesBytesMax) },
      odd: { f() {} },
      fine: { ok: true },
    };
    mill.work('a', (job) => results[job.variables.kind]);
    const [huge, odd, fine] = await Promise.all(
      Object.keys(results).map((kind) => mill.start('p', { kind })),
    );
    expect((await incidentOf(mill, huge.key)).errorMessage).toContain('larger than');
    expect((await incidentOf(mill, odd.key)).errorMessage).toContain('Variable f');
    expect(countOf(await mill.getHistory(huge.key), 'JobCompleted')).toBe(0);
    expect((await mill.result(fine.key)).variables.ok).toBe(true);
    await expect(mill.start('p', results.huge)).rejects.toMatchObject({ code: 'PAYLOAD_TOO_LARGE' });
    expect((await mill.searchInstances()).items).toHaveLength(3);
  });

  test('cancelling ends the job, rejects those who wait, and ignores the late result', async () => {
    const { mill } = await open(tasks('p', 'a', 'b'));
    const { next, worker } = manualWorker(mill, 'a');
    const rejected = expect(mill.run('p')).rejects.toThrow('was cancelled');
    const job = await next();
    await mill.cancel(job.processInstanceKey);
    await rejected;
    job.complete();
    await worker.close();
    const history = await mill.getHistory(job.processInstanceKey);
    expect([countOf(history, 'JobCanceled'), countOf(history, 'JobCreated')]).toEqual([1, 1]);
    expect((await mill.getInstance(job.processInstanceKey)).state).toBe('TERMINATED');
    await expect(mill.cancel(job.processInstanceKey)).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });

  test('another tenant can neither see nor touch an instance or its jobs', async () => {
    const { mill, client } = await open();
    const stranger = client({}, 'other');
    const theirs = manualWorker(stranger, 'a');
    const { key } = await mill.start('p');
    for (const call of [
      stranger.cancel(key),
      stranger.getInstance(key),
      stranger.result(key),
      stranger.start('p'),
    ].map((promise) => promise.catch((error) => error.code))) {
      expect(await call).toBe('NOT_FOUND');
    }
    await manualWorker(mill, 'a').next();
    expect(theirs.arrived).toEqual([]);
  });
});
