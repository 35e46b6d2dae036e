import { expect, test } from 'vitest';
import { VERSION_LIMITS } from '../../src/catalog/index.js';
import { DEFAULT_TENANT, LIMITS } from '../../src/protocol/index.js';
import { tasks } from '../support/bpmn.js';
import { openTestNode } from '../support/node.js';
import { auditOf, openWithUsers, refusal } from './support.js';

test('a draft keeps any text, through a rename and a restart, within its tenant', async () => {
  const { ann, client, where, close } = await openWithUsers();
  const created = await ann.createDraft({ name: 'Entwurf ü.bpmn', content: '<broken' });
  const saved = await ann.saveDraft(created, Buffer.from('\uFEFFstill <broken 😀', 'utf16le'));
  const renamed = await ann.renameDraft(saved, 'order.bpmn');
  expect([created, saved, renamed].map(({ revision }) => revision)).toEqual([1, 2, 3]);
  expect((await ann.checkDraft(created.draftKey)).problems).toMatchObject([{ code: 'unreadable' }]);
  await expect(ann.releaseDraft(renamed, { override: 'anyway' })).rejects.toMatchObject(
    refusal('INVALID_ARGUMENT', 'not a BPMN'),
  );
  const stranger = client({}, 'other');
  expect(await stranger.getDrafts()).toEqual([]);
  await expect(stranger.deleteDraft(renamed)).rejects.toMatchObject({ code: 'NOT_FOUND' });
  await close();

  const { mill } = await openTestNode({ where });
  expect(await mill.getDrafts()).toEqual([renamed]);
  expect(await mill.getDraft(created.draftKey)).toMatchObject({
    name: 'order.bpmn',
    content: 'still <broken 😀',
  });
  await expect(mill.deleteDraft(saved)).rejects.toMatchObject({ code: 'INVALID_STATE' });
  await mill.deleteDraft(renamed);
  expect(await mill.getDrafts()).toEqual([]);
  expect(await auditOf(mill)).toEqual([
    'ann draft.create',
    'ann draft.save',
    'ann draft.rename',
    'test draft.delete',
  ]);
});

test('a draft from nothing can be released as it is, and one from a version has its text', async () => {
  const { ann } = await openWithUsers();
  for (const [name, id] of [
    ['1 a.bpmn', '_1_a'],
    ['b.dmn', 'b'],
    ['c.form', 'c'],
  ]) {
    const draft = await ann.createDraft({ name });
    const version = (await ann.releaseDraft(draft)).at(-1);
    expect(version).toMatchObject({ id, state: 'released', isLatest: true });
    const { versionKey } = version;
    expect(await ann.createDraft({ versionKey })).toMatchObject({
      name,
      content: draft.content,
      baseVersionKey: versionKey,
    });
  }
});

test('of saves from one revision only one counts, even for one user, and a repeat of it is harmless', async () => {
  const { ann, bob } = await openWithUsers();
  const draft = await ann.createDraft({ name: 'p.bpmn', content: '' });
  const outcomes = await Promise.allSettled(['left', 'right'].map((window) => ann.saveDraft(draft, window)));
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  const { content, changed } = await ann.getDraft(draft.draftKey);
  await expect(bob.saveDraft(draft, 'mine')).rejects.toMatchObject(
    refusal('INVALID_STATE', `is at revision 2, not 1: ann changed it at ${changed.time}`),
  );
  await expect(bob.saveVersion(draft)).rejects.toThrow('is at revision 2');
  expect(await ann.saveDraft(draft, content)).toMatchObject({ revision: 2, changed });
});

test('a lock keeps others out until it is given up, expires or is broken on purpose', async () => {
  const { ann, bob, ownership } = await openWithUsers();
  const draft = await ann.createDraft(tasks('p', 'a'));
  const { draftKey } = draft;
  ownership.clock.pin(0);
  await ann.lockDraft(draftKey, { durationMs: 1000 });
  ownership.clock.pin(900);
  await ann.lockDraft(draftKey, { durationMs: 1000 });
  ownership.clock.pin(1899);
  for (const attempt of [
    () => bob.saveDraft(draft, 'x'),
    () => bob.renameDraft(draft, 'x.bpmn'),
    () => bob.deleteDraft(draft),
    () => bob.releaseDraft(draft),
    () => bob.lockDraft(draftKey),
    () => bob.unlockDraft(draftKey),
  ])
    await expect(attempt()).rejects.toMatchObject(
      refusal('INVALID_STATE', 'locked by ann until 1970-01-01T00:00:01.900Z'),
    );
  ownership.clock.pin(1900);
  expect((await bob.getDraft(draftKey)).lock).toBeNull();
  await bob.lockDraft(draftKey);
  expect((await ann.lockDraft(draftKey, { force: true, reason: 'Bob has left' })).lock.username).toBe('ann');
  await expect(bob.saveDraft(draft, 'x')).rejects.toThrow('locked by ann');
  await ann.unlockDraft(draftKey);
  await bob.saveDraft(draft, 'x');
  expect((await auditOf(ann)).slice(1)).toEqual([
    'ann draft.lock',
    'bob draft.lock',
    'ann draft.break-lock',
    'ann draft.lock',
    'ann draft.unlock',
    'bob draft.save',
  ]);
  const [broken] = (await ann.searchAudit({ filter: { action: 'draft.break-lock' } })).items;
  expect(JSON.parse(broken.details)).toMatchObject({ holder: 'bob', reason: 'Bob has left' });
});

test('a copy of a request makes no second draft', async () => {
  const { services, ann } = await openWithUsers();
  const create = (sequence) =>
    services.versions.drafts.create(
      { tenant: DEFAULT_TENANT, username: 'ann' },
      { name: 'p.bpmn' },
      { client: 'c', sequence, answeredBelow: 0 },
    );
  expect(await create(1)).toEqual(await create(1));
  await create(2);
  expect(await ann.getDrafts()).toHaveLength(2);
});

test('what is past a limit is refused, and the draft stays as it was', async () => {
  const { ann, store } = await openWithUsers();
  const draft = await ann.createDraft({ name: 'p.bpmn', content: 'kept' });
  await expect(ann.saveDraft(draft, 'x'.repeat(LIMITS.modelBytesMax + 1))).rejects.toThrow('larger than');
  await expect(ann.saveDraft(draft, 'a\0b')).rejects.toThrow('not text');
  await expect(ann.renameDraft(draft, 'p.txt')).rejects.toThrow('must end in');
  await expect(ann.lockDraft(draft.draftKey, { durationMs: VERSION_LIMITS.lockMsMax + 1 })).rejects.toThrow(
    'durationMs',
  );
  await expect(ann.createDraft({})).rejects.toThrow('give a name or a versionKey');
  expect(await ann.getDraft(draft.draftKey)).toEqual(draft);

  const row = await store.reads.selectFrom('draft').selectAll().executeTakeFirst();
  const more = Array.from({ length: VERSION_LIMITS.draftsPerTenantMax - 1 }, (_, key) => ({ ...row, key }));
  await store.transaction((db) => db.insertInto('draft').values(more).execute());
  await expect(ann.createDraft({ name: 'q.bpmn' })).rejects.toThrow('which is the limit');
});
