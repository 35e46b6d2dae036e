import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { deadlocking } from '../catalog/support.js';
import { tasks } from '../support/bpmn.js';
import { PASSWORD, startTestServer } from '../support/server.js';
import { Sandbox } from './command.js';

const sandbox = new Sandbox();
let api;

beforeAll(async () => {
  api = await startTestServer();
  Object.assign(sandbox.env, { TIDEMILL_URL: api.url, TIDEMILL_PASSWORD: PASSWORD });
});
afterAll(async () => {
  await sandbox.close();
  await api.server.close();
});

const run = (...args) => sandbox.run(args);
const said = (text, status = 0) => ({
  status,
  [status === 0 ? 'stdout' : 'stderr']: expect.stringContaining(text),
});

test.concurrent('a model goes from draft to released and recalled', async () => {
  await api.deploy(tasks('p', 'a'));
  const { draftKey } = JSON.parse((await run('drafts', 'create', '--from', 'p@1', '--json')).stdout);
  const file = sandbox.file('p.bpmn', tasks('p', 'a').content.replace('type="a"', 'type="b"'));
  expect(await run('drafts', 'save', draftKey, file, '--revision', '1')).toMatchObject(said('revision 2'));
  expect(
    await Promise.all([
      run('versions', 'compare', 'p@1', `draft:${draftKey}`),
      run('drafts', 'release', draftKey, '--revision', '1'),
      run('drafts', 'release', draftKey, '--revision', '2', '--note', 'New\x1b[2Jtype'),
      run('drafts', 'show', draftKey, '--output', 'copy.bpmn'),
    ]),
  ).toMatchObject([
    said('zeebe:taskDefinition.type: "a" -> "b"'),
    said('admin changed it', 1),
    said(': New [2Jtype'),
    said('revision 2'),
  ]);
  expect(readFileSync(join(sandbox.folder, 'copy.bpmn'))).toEqual(readFileSync(file));
  expect(await run('versions', 'recall', 'p@2', '--reason', 'Too soon')).toMatchObject(said('Too soon'));
  const { status, body } = await api.call('POST', '/v2/process-instances', {
    processDefinitionId: 'p',
    processDefinitionVersion: 2,
  });
  expect([status, body.detail]).toEqual([404, expect.stringContaining('was recalled')]);
});

test.concurrent('a deployment mentions its findings and succeeds, and a check of them does not', async () => {
  expect(await run('deploy', sandbox.file('stuck.bpmn', deadlocking('stuck').content))).toMatchObject(
    said('error deadlock at join'),
  );
  expect(
    await Promise.all([run('versions', 'check', 'stuck@1'), run('versions', 'show', 'stuck')]),
  ).toMatchObject([{ status: 1 }, said('order@3', 2)]);
});

test.concurrent('the routes take their input from the path, the query and the body', async () => {
  const { draftKey } = await api.ok('POST', '/api/drafts', { name: 'rest.form' });
  const path = `/api/drafts/${draftKey}`;
  expect((await api.ok('POST', `${path}/lock`)).lock.username).toBe('admin');
  await api.ok('PATCH', path, { revision: 1, content: '{"id":"rest"}' });
  const [version] = (await api.ok('POST', `${path}/versions`, { revision: 2 })).items;
  expect(await api.ok('GET', '/api/versions?kind=form&id=rest&limit=1')).toEqual({ items: [version] });
  expect(await api.ok('GET', `/api/versions/${version.versionKey}/file`)).toEqual({
    name: 'rest.form',
    content: '{"id":"rest"}',
  });
  const statuses = [];
  for (const query of ['', '?revision=1', '?revision=2', '?revision=2'])
    statuses.push((await api.call('DELETE', path + query)).status);
  expect(statuses).toEqual([400, 409, 204, 404]);
  const { paths } = await api.ok('GET', '/api/openapi.json');
  expect(paths['/api/versions'].get.parameters.map(({ name }) => name)).toContain('limit');
});
