import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Directory, editRecord, importFile, ORG_LIMITS, setWrittenOff } from '../../src/org/index.js';
import { SILENT_LOGGER, TidemillError } from '../../src/protocol/index.js';
import { eventually } from '../support/node.js';
import { file, refusal, sharedNode } from './sample.js';

const open = sharedNode();

describe('the tree', () => {
  it('gives managers and units, and follows each change', async () => {
    const { mill, member } = await open();
    const managers = () => ['ann', 'bob', 'zoe', 'reviewer-1'].map((name) => member(name).manager);
    expect(managers()).toEqual([null, 'ann', 'bob', 'bob']);
    expect([...member('zoe').units].sort()).toEqual(['editorial', 'journals', 'press', 'special-issue']);

    await mill.savePosition({ id: 'lead', unit: 'special-issue', isHead: true });
    await mill.saveUser({ username: 'reviewer-1', positions: ['lead'] });
    expect(managers()).toEqual([null, 'ann', 'bob', 'bob']);
    await mill.saveUser({ username: 'zoe', manager: 'reviewer-1' });
    await mill.writeOffUser('bob');
    expect(managers()).toEqual([null, null, 'reviewer-1', 'ann']);
    await mill.writeOffUser('reviewer-1');
    expect(member('zoe').manager).toBe('ann');
    await mill.reinstateUser('bob');
    expect(member('zoe').manager).toBe('bob');
    await mill.saveUnit({ id: 'editorial', parent: null });
    expect(member('bob')).toMatchObject({ manager: null, units: new Set(['editorial']) });
  });

  it('puts a head of two levels under neither', async () => {
    const { mill, member } = await open();
    await mill.saveUnit({ id: 'desk', parent: 'editorial' });
    await mill.savePosition({ id: 'desk-head', unit: 'desk', isHead: true });
    await mill.saveUser({ username: 'ann', positions: ['desk-head', 'director'] });
    expect(member('ann').manager).toBeNull();
  });

  it('refuses cycles, also one that the tree closes', async () => {
    const { mill } = await open();
    await expect(mill.saveUnit({ id: 'press', parent: 'editorial' })).rejects.toThrow(
      'press > editorial > journals > press',
    );
    await expect(mill.saveUser({ username: 'new', manager: 'new' })).rejects.toThrow('new > new');
    await expect(mill.saveUser({ username: 'ann', manager: 'zoe' })).rejects.toThrow('ann > zoe > bob > ann');
    await mill.saveUnit({ id: 'board' });
    await mill.saveUser({ username: 'chair', units: ['board'] });
    await mill.saveUser({ username: 'ann', manager: 'chair' });
    await expect(mill.saveUnit({ id: 'board', parent: 'press' })).rejects.toThrow('their own manager');
  });

  it('is bounded in depth, also when a branch moves', async () => {
    const { mill } = await open();
    const rows = Array.from(
      { length: ORG_LIMITS.unitDepthMax },
      (_, at) => `unit,u${at},${at ? `u${at - 1}` : ''}`,
    );
    await mill.importOrganisation(file(['type,id,parent', ...rows].join('\n')));
    await expect(mill.saveUnit({ id: 'u0', parent: 'press' })).rejects.toThrow('deeper than 32');
  });

  it('is shown with counts and holders', async () => {
    const { mill } = await open();
    const [press] = await mill.getOrganisationTree();
    expect(press).toMatchObject({ head: 'ann', userCount: 1, totalUserCount: 5 });
    expect(press.units[0].units[0]).toMatchObject({
      id: 'editorial',
      userCount: 4,
      positions: [{ holders: ['bob'] }, { holders: ['zoe'], holderCount: 1 }],
    });
    expect(await mill.getOrganisationTree('journals')).toEqual(press.units);
  });
});

describe('writing off', () => {
  it('takes a unit only when it is empty, and its positions with it', async () => {
    const { mill } = await open();
    await expect(mill.writeOffUnit('journals')).rejects.toMatchObject(refusal('INVALID_STATE', 'is in it'));
    for (const name of ['zoe', 'reviewer-1', 'reviewer-2']) await mill.writeOffUser(name);
    await expect(mill.writeOffUnit('editorial')).rejects.toThrow("while the user 'bob' is in it");
    await mill.writeOffUser('bob');
    await mill.writeOffUnit('editorial');
    expect((await mill.getPositions()).map(({ id }) => id)).toEqual(['director']);
    await expect(mill.saveUser({ username: 'ann', units: ['editorial'] })).rejects.toThrow('written off');
    await expect(mill.reinstatePosition('editor')).rejects.toThrow('written off');
    expect(await mill.reinstateUser('zoe')).toMatchObject({
      positions: [],
      units: ['special-issue'],
      groups: ['reviewers'],
    });
    expect(await mill.reinstateUnit('editorial')).toMatchObject({ name: 'Editorial', status: 'active' });
    await expect(mill.writeOffUser('nobody')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });

  it('takes away roles and places, and keeps the name', async () => {
    const { mill, member } = await open();
    await mill.saveGroup({ id: 'reviewers', roles: ['task-worker'] });
    await mill.savePosition({ id: 'editor', roles: ['viewer'] });
    expect(member('zoe').roles).toEqual(new Set(['task-worker', 'viewer']));
    await mill.writeOffGroup('reviewers');
    expect(member('zoe')).toMatchObject({ roles: new Set(['viewer']), groups: new Set() });
    await mill.writeOffUser('zoe');
    expect(member('zoe')).toMatchObject({ displayName: 'Zoë Example', status: 'written-off' });
    expect(member('zoe').roles.size + member('zoe').units.size + member('zoe').positions.size).toBe(0);
    await expect(mill.saveUser({ username: 'bob', manager: 'zoe' })).rejects.toThrow('written off');
  });
});

describe('a leave', () => {
  it('begins and ends by itself, and tells listeners', async () => {
    const { mill, member, clock, directory, tenant } = await open();
    onTestFinished(() => clock.reset());
    // A moment before each turn, so that the timer for it is short.
    clock.pin(Date.parse('2030-07-01') - 1);
    await mill.setLeave('bob', { from: '2030-07-01', until: '2030-07-14', deputy: 'zoe' });
    expect(member('bob')).toMatchObject({ status: 'active', deputy: null });
    const seen = [];
    onTestFinished(directory.onChange((changed) => changed === tenant && seen.push(member('bob').deputy)));
    clock.pin(Date.parse('2030-07-15') - 1);
    await eventually(() => expect(seen).toEqual(['zoe']));
    expect((await mill.getUsers({ status: 'on-leave' })).items).toMatchObject([{ username: 'bob' }]);
    clock.pin(Date.parse('2030-07-15'));
    await eventually(() => expect(seen).toEqual(['zoe', null]));
    expect(await mill.getUser('bob')).toMatchObject({ status: 'active', leave: null });
  });

  it('lets two stand in for each other, but not at once', async () => {
    const { mill } = await open();
    await mill.setLeave('bob', { from: '2130-07-01', until: '2130-07-14', deputy: 'zoe' });
    await mill.setLeave('zoe', { from: '2130-07-15', deputy: 'bob' });
    await expect(mill.setLeave('zoe', { from: '2130-07-14', deputy: 'bob' })).rejects.toThrow(
      'zoe > bob > zoe',
    );
    await expect(mill.setLeave('ann', { deputy: 'ann' })).rejects.toThrow('their own deputy');
  });

  it.each([
    [{ deputy: 'nobody' }, 'does not exist'],
    [{ until: '2001-01-01' }, 'in the future'],
    [{ from: '2130-02-02', until: '2130-02-01' }, 'after the beginning'],
    [{ from: '2130-02-30' }, 'expected a date'],
    [{ from: '2130-02-01T09:00:00' }, 'with its zone'],
  ])('refuses %j', async (leave, text) => {
    const { mill } = await open();
    await expect(mill.setLeave('bob', leave)).rejects.toMatchObject(refusal('INVALID_ARGUMENT', text));
  });
});

it('keeps a work history with the names of the time, and audits each change once', async () => {
  const { mill } = await open();
  await mill.saveUnit({ id: 'editorial', name: 'Content' });
  await mill.saveUser({ username: 'bob', email: null });
  await mill.saveUser({ username: 'bob', duty: 'Edits' });
  await mill.saveUser({ username: 'bob', duty: 'Edits' });
  await mill.savePosition({ id: 'chief-editor', unit: 'journals' });
  await mill.setLeave('bob');
  await mill.endLeave('bob');
  await mill.writeOffUser('bob');
  await mill.reinstateUser('bob');
  const history = (await mill.getWorkHistory('bob')).reverse();
  expect(history.map(({ event, units }) => `${event} ${units[0].name}`)).toEqual([
    'joined Editorial',
    'moved Content',
    'moved Journals',
    'leave-set Journals',
    'leave-ended Journals',
    'left Journals',
    'rejoined Journals',
  ]);
  const { items } = await mill.searchAudit({ filter: { subject: 'bob' } });
  expect(items).toHaveLength(6);
  expect(items.map(({ action }) => action)).toEqual(
    expect.arrayContaining(['user.write-off', 'user.reinstate']),
  );
  expect(items.map(({ details }) => details).join()).toContain(
    '{"name":"email","before":"bob@example.com","after":null}',
  );
});

it('finds and pages users, within the tenant', async () => {
  const { mill } = await open();
  const names = async (query) => (await mill.getUsers(query)).items.map(({ username }) => username);
  await mill.writeOffUser('reviewer-1');
  expect(await names({ text: 'EXAMPLE zoë' })).toEqual(['zoe']);
  expect(await names({ unit: 'journals', group: 'reviewers' })).toEqual(['reviewer-2', 'zoe']);
  expect(await names({ manager: 'ann' })).toEqual(['bob']);
  expect(await names({ status: 'written-off' })).toEqual(['reviewer-1']);
  expect((await mill.getUsers({ limit: 2 })).page).toEqual({ totalItems: 4, endCursor: 'bob' });
  expect(await mill.getUsers({ limit: 2, after: 'bob' })).toMatchObject({
    items: [{}, { username: 'zoe' }],
    page: { endCursor: null },
  });
  expect(await mill.lookUpUsers('review')).toEqual([
    { username: 'reviewer-2', displayName: 'Reviewer 2', duty: null, status: 'active', deputy: null },
  ]);
  expect(await mill.lookUpUsers('@example.com')).toEqual([]);
  const other = await open({ sample: false });
  await expect(other.mill.getWorkHistory('ann')).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

it.each([
  [{ username: 'a/b' }, '/ or :'],
  [{ username: 'a:b' }, '/ or :'],
  [{ username: ' a' }, 'space'],
  [{ username: '..' }, 'must not be'],
  [{ username: 'a', displayName: 'two\nlines' }, 'one line'],
  [{ username: 'a', email: 'a@example.com,b@example.com' }, 'one address'],
  [{ username: 'a', groups: ['none'] }, "the group 'none', which does not exist"],
  [{ username: 'a', groups: Array.from({ length: 101 }, (_, at) => `g${at}`) }, 'at most 100'],
  [{ username: 'a', password: '' }, 'password'],
])('refuses a bad user, and keeps nothing of them (%#)', async (user, text) => {
  const { mill } = await open({ sample: false });
  await expect(mill.saveUser(user)).rejects.toMatchObject(refusal('INVALID_ARGUMENT', text));
  expect((await mill.getUsers()).items).toEqual([]);
});

describe('before a change commits', () => {
  it('every way of giving or taking a role needs the right to', async () => {
    const { mill, directory, by } = await open();
    await mill.saveGroup({ id: 'reviewers', roles: ['viewer'] });
    await mill.savePosition({ id: 'chief-editor', roles: ['operator'] });
    await mill.writeOffUser('reviewer-2');
    const editor = { by, mayGrant: false };
    const edit = (type, id, patch) => editRecord(directory, editor, type, id, () => patch);
    for (const attempt of [
      () => edit('user', 'ann', { roles: ['viewer'] }),
      () => edit('user', 'ann', { groups: ['reviewers'] }),
      () => edit('user', 'new', { positions: ['chief-editor'] }),
      () => edit('user', 'zoe', { groups: [] }),
      () => edit('user', 'reviewer-2', { roles: ['admin'] }),
      () => edit('group', 'empty', { roles: ['admin'] }),
      () => edit('position', 'editor', { roles: ['admin'] }),
      () => setWrittenOff(directory, editor, 'group', 'reviewers', true),
      () => setWrittenOff(directory, editor, 'position', 'chief-editor', true),
      () => setWrittenOff(directory, editor, 'user', 'bob', true),
      () => setWrittenOff(directory, editor, 'user', 'reviewer-2', false),
      () => importFile(directory, editor, 'username,groups\nann,reviewers', {}),
      () => importFile(directory, editor, 'username\nann', { writeOffMissing: true }),
    ])
      await expect(attempt()).rejects.toMatchObject(refusal('FORBIDDEN', 'access.manage'));
    await edit('user', 'zoe', { duty: 'Proofs', groups: ['reviewers'], units: [] });
  });

  it('a guard sees the outcome and may refuse it', async () => {
    const { mill, directory, tenant, member } = await open();
    await mill.saveGroup({ id: 'reviewers', roles: ['viewer'] });
    const remove = directory.addGuard((changed, members) => {
      if (changed === tenant && ![...members].some(({ roles }) => roles.has('viewer')))
        throw new TidemillError('INVALID_STATE', 'No viewer would be left');
    });
    await mill.writeOffUser('zoe');
    await expect(mill.writeOffGroup('reviewers')).rejects.toMatchObject(
      refusal('INVALID_STATE', 'No viewer'),
    );
    const preview = await mill.importOrganisation(file('type,id,roles\ngroup,reviewers,'), { preview: true });
    expect(preview.problems).toEqual([{ line: null, message: 'No viewer would be left' }]);
    expect(member('reviewer-1').roles.has('viewer')).toBe(true);
    remove();
    await mill.writeOffGroup('reviewers');
  });

  it('the quota and the roles are asked for', async () => {
    const { store, tenant, by } = await open();
    let usersMax = 6;
    const directory = new Directory({
      store,
      logger: SILENT_LOGGER,
      usersMaxOf: () => usersMax,
      isRole: (_, role) => role === 'known',
    });
    const add = (username, roles = []) => directory.ensureMember(by, tenant, { username, roles });
    await expect(add('x', ['other'])).rejects.toThrow("the role 'other', which does not exist");
    const outcomes = await Promise.allSettled([add('x', ['known']), add('x'), add('y')]);
    expect(outcomes).toMatchObject([
      { status: 'fulfilled' },
      { status: 'fulfilled' },
      { reason: refusal('INVALID_STATE', 'quota is 6') },
    ]);
    expect(directory.member(tenant, 'x').roles).toEqual(new Set(['known']));
    usersMax = 2;
    await setWrittenOff(directory, { by, mayGrant: true }, 'user', 'x', true);
    await expect(setWrittenOff(directory, { by, mayGrant: true }, 'user', 'x', false)).rejects.toThrow(
      'quota',
    );
  });

  it('a full queue refuses at once', async () => {
    const { directory, by } = await open({ sample: false });
    const imports = Array.from({ length: 5 }, () =>
      importFile(directory, { by, mayGrant: true }, 'id\nann', {}),
    );
    const outcomes = await Promise.allSettled(imports);
    expect(outcomes.map(({ reason }) => reason?.code)).toEqual([...Array(4), 'RESOURCE_EXHAUSTED']);
  });
});

it('tells listeners before it answers, though one of them fails', async () => {
  const { mill, directory, member } = await open({ sample: false });
  const listener = vi.fn(() => member('ann').displayName);
  onTestFinished(
    directory.onChange(() => {
      throw new Error('broken');
    }),
  );
  onTestFinished(directory.onChange(listener));
  await mill.saveUser({ username: 'ann', displayName: 'Ann' });
  expect(listener).toHaveReturnedWith('Ann');
});

it('asks for the finer permissions, and keeps a password out of its records', async () => {
  const { mill, access } = await open({ username: 'zoe' });
  const setPassword = vi.spyOn(access, 'setPassword').mockResolvedValue(undefined);
  onTestFinished(() => void vi.restoreAllMocks());
  const saved = await mill.saveUser({ username: 'new', password: 'a long passphrase' });
  expect(setPassword).toHaveBeenCalledExactlyOnceWith(expect.anything(), 'new', 'a long passphrase');
  const kept = [saved, await mill.searchAudit(), await mill.exportOrganisation()];
  expect(JSON.stringify(kept)).not.toContain('passphrase');

  const can = vi.spyOn(access, 'can').mockImplementation((_, permission) => permission !== 'access.manage');
  for (const user of [{ password: 'a long passphrase' }, { roles: ['viewer'] }])
    await expect(mill.saveUser({ username: 'bob', ...user })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  can.mockReturnValue(false);
  for (const call of ['getUser', 'setLeave', 'endLeave', 'getWorkHistory']) {
    await mill[call]('zoe');
    await expect(mill[call]('bob')).rejects.toMatchObject({ code: 'FORBIDDEN' });
  }
});
