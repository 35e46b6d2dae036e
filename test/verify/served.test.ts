import { afterAll, beforeAll, expect, test } from 'vitest';
import { CHECK_OPERATIONS, SERVER_CHECK_LIMITS } from '../../src/gateway/operations/checks.js';
import { check, connect } from '../../src/index.js';
import { PASSWORD, startTestServer } from '../support/server.js';
import { file } from './drawing.js';

const STUCK = file(['start > xor1 > a > and1', 'xor1 > b > and1']);
const FILES = [{ name: 'empty.bpmn', content: '' }, STUCK];

let api;
beforeAll(async () => (api = await startTestServer()) && undefined);
afterAll(() => api.server.close());

test('the route, the client and the local call give the same reports, and deploy nothing', async () => {
  const reports = await check(FILES);
  expect(reports.map(({ problems }) => problems[0].code)).toEqual(['unreadable', 'deadlock']);
  expect(await api.ok('POST', '/api/checks', { resources: FILES })).toEqual({ items: reports });
  const mill = await connect({ url: api.url, username: 'admin', password: PASSWORD });
  expect(
    await mill.check(FILES.map(({ name, content }) => ({ name, content: Buffer.from(content) }))),
  ).toEqual(reports);
  await mill.close();
  expect((await api.ok('POST', '/v2/process-definitions/search', {})).items).toEqual([]);
});

test('bad requests are refused', async () => {
  const status = async (body, how = {}) => (await api.call('POST', '/api/checks', body, how)).status;
  expect(await status({ resources: FILES }, { authorization: null })).toBe(401);
  for (const resources of [
    undefined,
    [],
    [{ name: 'a.bpmn' }],
    [{ name: 'a.bpmn', content: 7 }],
    Array(101).fill(STUCK),
  ])
    expect(await status({ resources })).toBe(400);
});

test('checks past the queue are refused at once, and the rest are all answered', async () => {
  const { runningMax, waitingMax } = SERVER_CHECK_LIMITS;
  const services = { connectors: { contractsOf: () => undefined } };
  const ask = () => CHECK_OPERATIONS.check(services, { tenant: 'a' }, { resources: [STUCK] });
  const answers = await Promise.allSettled(Array.from({ length: runningMax + waitingMax + 1 }, ask));
  expect(answers.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['RESOURCE_EXHAUSTED']);
  expect(await ask()).toHaveLength(1);
});
