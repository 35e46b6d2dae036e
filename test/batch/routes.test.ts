import { expect, it, onTestFinished } from 'vitest';
import { eventually } from '../support/node.js';
import { startTestServer } from '../support/server.js';
import { ALL, waiting } from './support.js';

it('previews, runs and reports a batch over REST', async () => {
  const { server, ok, call, deploy, start } = await startTestServer();
  onTestFinished(() => server.close());
  await deploy(waiting());
  const key = await start('waiting');
  const request = { ...ALL, repair: { kind: 'suspend' } };
  expect(await ok('POST', '/api/batches/preview', request)).toMatchObject({ count: 1 });
  const path = `/api/batches/${(await ok('POST', '/api/batches', { ...request, paused: true })).batchKey}`;
  expect(await ok('POST', `${path}/pause`)).toMatchObject({ state: 'PAUSED', notRunCount: 1 });
  await ok('POST', `${path}/resumption`, { reason: 'checked' });
  await eventually(async () => expect(await ok('GET', path)).toMatchObject({ state: 'COMPLETED' }));
  expect(await ok('GET', `${path}/request`)).toEqual(request);
  expect((await ok('POST', `${path}/outcomes/search`)).items).toMatchObject([
    { processInstanceKey: key, outcome: 'DONE' },
  ]);
  expect((await ok('POST', '/api/batches/search', { filter: { doneCount: 1 } })).items).toHaveLength(1);
  expect(await ok('GET', '/api/incident-groups?limit=5&processDefinitionId=waiting')).toEqual({ items: [] });
  expect((await call('POST', `${path}/cancellation`)).status).toBe(409);
  expect((await call('GET', '/api/incident-groups?limit=1001')).status).toBe(400);

  const { paths } = await ok('GET', '/api/openapi.json');
  expect(JSON.stringify(paths['/api/batches'].post.requestBody)).toContain('incidentCause');
});
