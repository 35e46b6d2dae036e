import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { paperReview } from '../../examples/paper-review/model.js';
import { setUp } from '../../examples/paper-review/set-up.js';
import { connect } from '../../src/client/index.js';
import { PASSWORD, startTestServer } from '../support/server.js';

const PAPER = {
  title: 'Tides and mills',
  abstract: 'How a pond that fills twice a day can turn a wheel.',
  authors: [{ name: 'Alma Sample', email: 'alma@example.com' }],
};
let api, admin, folder;
const people = {};
const tokens = {};

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'paper-review-'));
  api = await startTestServer({ data: join(folder, 'data') });
  admin = await connect({ url: api.url, username: 'admin', password: PASSWORD });
  await setUp(admin);
  const signIn = async (username) => {
    await admin.saveUser({ username, password: PASSWORD });
    people[username] = await connect({ url: api.url, username, password: PASSWORD });
    tokens[username] = (await people[username].createToken('test')).secret;
  };
  await Promise.all(['alma', 'edda', 'rita', 'ravi', 'rosa'].map(signIn));
});

afterAll(async () => {
  for (const mill of [admin, ...Object.values(people)]) await mill.close();
  await api.server.close();
  await rm(folder, { recursive: true });
});

const keysOf = async (mill, view = 'mine') =>
  (await mill.searchInbox({ view })).items.map((task) => task.userTaskKey);
const rest = (username, method, path, body = undefined, headers = {}) =>
  api.call(method, path, body, { authorization: `Bearer ${tokens[username]}`, headers });
const cli = (username, ...words) =>
  promisify(execFile)(process.execPath, [
    'dist/cli/main.js',
    'tasks',
    ...words,
    '--url',
    api.url,
    '--token',
    tokens[username],
  ]);

test('the file is what the builder writes', async () => {
  expect(await readFile('examples/paper-review/paper-review.bpmn', 'utf8')).toBe(paperReview.content);
});

test('a paper goes on when two of its three reviewers have answered', async () => {
  const { alma, edda, rita, ravi, rosa } = people;
  const careless = { ...PAPER, authors: [{ name: 'Alma', email: 'alma' }], decision: 'accepted' };
  expect(
    (await rest('alma', 'POST', '/api/start-forms/paper-review/submission', { variables: careless })).body,
  ).toMatchObject({
    status: 400,
    detail:
      'The form is not valid. authors[1].email: must be an email address; decision: is not a field of the form',
  });
  await expect(rita.submitStartForm('paper-review', PAPER)).rejects.toMatchObject({ code: 'FORBIDDEN' });
  const { key } = await alma.submitStartForm('paper-review', PAPER);

  const [choose] = await keysOf(edda, 'claimable');
  await edda.claimTask(choose);
  const page = '<script>alert("ü")</script>';
  const upload = `/api/tasks/${choose}/files?isShared=true&name=${encodeURIComponent('the "paper" ü.html')}`;
  const { fileId } = (await rest('edda', 'POST', upload, page, { 'content-type': 'application/json' })).body;
  expect(await edda.checkTaskForm(choose, { first: 'rita', second: 'rita', third: 'rosa' })).toEqual([
    { field: 'second', label: 'Second reviewer', message: 'must be one of its options' },
  ]);
  await edda.submitTask(choose, { first: 'rita', second: 'ravi', third: 'rosa' });

  const [[ritas], [ravis], [rosas]] = await Promise.all([rita, ravi, rosa].map((mill) => keysOf(mill)));
  const download = await rest('rita', 'GET', `/api/tasks/${ritas}/files/${fileId}`);
  expect([download.text, Object.fromEntries(download.headers)]).toMatchObject([
    page,
    {
      'content-type': 'application/octet-stream',
      'content-disposition': `attachment; filename="the _paper_ _.html"; filename*=UTF-8''the%20%22paper%22%20%C3%BC.html`,
      'x-content-type-options': 'nosniff',
    },
  ]);
  expect((await rest('alma', 'GET', `/api/tasks/${ritas}/files/${fileId}`)).status).toBe(404);
  const accept = { review: { score: 5, verdict: 'accept' } };
  expect(
    (await rest('rita', 'POST', `/v2/user-tasks/${ravis}/completion`, { variables: accept })).status,
  ).toBe(404);
  expect(
    (await rest('rita', 'POST', `/v2/user-tasks/${ritas}/completion`, { variables: accept })).status,
  ).toBe(204);

  const revise = { score: 3, verdict: 'revise' };
  const [refused, listed] = await Promise.all([
    cli('rosa', 'complete', rosas, '--variables', JSON.stringify({ review: revise })).catch((error) => error),
    cli('rosa', 'list', '--sort', 'due'),
  ]);
  expect([refused.code, refused.stdout]).toEqual([
    1,
    'The form is not valid\n  review.reasons: is required\n',
  ]);
  expect(listed.stdout).toMatch(new RegExp(`${rosas} +Review the paper +paper-review +rosa`));
  await rosa.submitTask(rosas, { review: { ...revise, reasons: 'The pond is too small.' } });
  expect([await keysOf(ravi), (await admin.getUserTask(ravis)).state]).toEqual([[], 'CANCELED']);

  const [decide] = await keysOf(edda, 'claimable');
  expect((await edda.getTaskPage(decide)).variables.reviews).toMatchObject([accept.review, revise]);
  await edda.submitTask(decide, { decision: 'accepted', letter: 'Please enlarge the pond.' });
  const [read] = await keysOf(alma);
  await expect(alma.submitTask(read, { letter: 'Flawless.' })).rejects.toThrow('letter: is read-only');
  await alma.submitTask(read);
  expect((await admin.result(key)).variables).toMatchObject({
    decision: 'accepted',
    reviewers: ['rita', 'ravi', 'rosa'],
  });
});
