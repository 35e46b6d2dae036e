// The routes and the commands, on one real server.
import { afterAll, beforeAll, expect, it } from 'vitest';
import { Sandbox } from '../cli/command.js';
import { PASSWORD, startTestServer, type TestServer } from '../support/server.js';
import { CSV, SAMPLE } from './sample.js';

const sandbox = new Sandbox();
let api: TestServer;

beforeAll(async () => {
  api = await startTestServer({ data: `${sandbox.folder}/data` });
  Object.assign(sandbox.env, { TIDEMILL_URL: api.url, TIDEMILL_PASSWORD: PASSWORD });
  await api.ok('POST', '/api/organisation/import', { text: CSV });
});

afterAll(async () => {
  await api.server.close();
  await sandbox.close();
});

it('serves edits, queries and files over REST', async () => {
  const path = `/api/users/${encodeURIComponent('é?#')}`;
  expect(await api.ok('PUT', path, { manager: 'ann' })).toMatchObject({ username: 'é?#' });
  expect((await api.ok('GET', '/api/users?manager=ann&limit=1')).page).toEqual({
    totalItems: 2,
    endCursor: 'bob',
  });
  expect(await api.ok('DELETE', path)).toMatchObject({ status: 'written-off' });
  const { text } = await api.ok('GET', '/api/organisation/export?format=csv');
  const base64 = Buffer.from(text).toString('base64');
  expect(await api.ok('POST', '/api/organisation/import', { base64 })).toMatchObject({
    isApplied: true,
    changes: [],
  });
  for (const body of [{}, { base64: 'id,name' }, { text: 'id\na/b' }])
    expect((await api.call('POST', '/api/organisation/import', body)).status).toBe(400);
});

it('has commands whose status tells bad rows from a bad file', async () => {
  const [again, badRow, badFile, saved, tree] = await Promise.all([
    sandbox.run(['org', 'import', SAMPLE, '--preview']),
    sandbox.run(['org', 'import', sandbox.file('row.csv', 'username,unit\nnew,nowhere\n')]),
    sandbox.run(['org', 'import', sandbox.file('file.csv', 'name\nNew\n')]),
    sandbox.run(['users', 'save', 'dee', '--name', 'Dee', '--manager', 'bob', '--email', '', '--json']),
    sandbox.run(['org', 'tree', 'editorial']),
  ]);
  expect(again).toMatchObject({ status: 0, stdout: expect.stringContaining('13 unchanged') });
  expect(badRow).toMatchObject({ status: 1, stdout: expect.stringContaining("Line 2: The user 'new'") });
  expect(badFile).toMatchObject({ status: 2, stderr: expect.stringContaining('no column "id"') });
  expect(JSON.parse(saved.stdout)).toMatchObject({ displayName: 'Dee', email: null, manager: 'bob' });
  expect(tree.stdout).toContain('  - Chief editor (chief-editor, head): bob\n');
});
