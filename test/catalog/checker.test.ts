import { beforeEach, expect, test, vi } from 'vitest';
import { VERSION_LIMITS } from '../../src/catalog/index.js';
import { DEFAULT_TENANT } from '../../src/protocol/index.js';
import { checkResources } from '../../src/verify/index.js';
import { tasks } from '../support/bpmn.js';
import { openWithUsers } from './support.js';

vi.mock('../../src/verify/index.js', { spy: true });
const verifier = vi.mocked(checkResources);
beforeEach(() => void verifier.mockReset());

test('a deployment runs a bounded check, and none if no process is new', async () => {
  const { ann } = await openWithUsers();
  await ann.deploy([tasks('p', 'a')]);
  await ann.deploy([tasks('p', 'a'), { name: 'f.form', content: '{"id":"f"}' }]);
  expect(verifier.mock.calls.map(([, bound]) => bound)).toEqual([
    { statesMax: VERSION_LIMITS.quickCheckStatesMax, timeoutMs: VERSION_LIMITS.quickCheckMs },
  ]);
});

test('a fault of the verifier fails no deployment, and an override gets a release past it', async () => {
  const { ann } = await openWithUsers();
  verifier.mockRejectedValue(new Error('a fault'));
  await ann.deploy([tasks('p', 'a')]);
  const [version] = await ann.getVersions();
  expect(version).toMatchObject({ state: 'released', verdict: 'not proven' });
  const draft = await ann.createDraft(tasks('q'));
  await expect(ann.releaseDraft(draft)).rejects.toThrow('the check itself failed');
  await ann.releaseDraft(draft, { override: 'Urgent' });
  verifier.mockReset();
  await ann.checkVersion(version.versionKey);
  expect((await ann.getVersion(version.versionKey)).verdict).toBe('sound');
});

test('a draft that is changed during its check is not released', async () => {
  const { ann, bob } = await openWithUsers();
  const draft = await ann.createDraft(tasks('p', 'a'));
  verifier.mockImplementationOnce(async (files) => {
    await bob.saveDraft(draft, tasks('p', 'b').content);
    return checkResources(files);
  });
  await expect(ann.releaseDraft(draft)).rejects.toThrow('bob changed it');
  expect(await ann.getVersions()).toEqual([]);
});

test('too many waiting checks are refused', async () => {
  const { services } = await openWithUsers();
  const file = { ...tasks('p'), processes: [] };
  const checks = Array.from({ length: VERSION_LIMITS.checksWaitingMax + 1 }, () =>
    services.catalog.checker.forRelease(DEFAULT_TENANT, [file]),
  );
  const refused = (await Promise.allSettled(checks)).filter(({ status }) => status === 'rejected');
  expect(refused).toMatchObject([{ reason: { code: 'RESOURCE_EXHAUSTED' } }]);
});
