import { expect, test } from 'vitest';
import { defineProcess } from '../../src/builder/index.js';
import { compileBpmn } from '../../src/model/index.js';
import { oneTask, openOffice } from './office.js';

const EVERYONE = ['ann', 'bob', 'lea', 'chi', 'out', 'opa'];

test('a task is for those whom its assignment names', async () => {
  const { open, who, ann } = await openOffice();
  const cases = [
    [{}, EVERYONE],
    [{ candidateUsers: ['out'], candidateGroups: ['clerks'] }, ['ann', 'bob', 'out']],
    [{ assignment: { users: '=[picked, null, [["chi"]]]' } }, ['bob', 'chi']],
    [{ assignment: { roles: ['starter'], positions: ['chief'] } }, ['ann', 'chi']],
    [{ assignment: { units: ['firm'], exclude: '=starter' } }, ['bob', 'lea', 'chi']],
    [{ assignment: { managerOf: '=starter' } }, ['lea']],
    [{ assignment: { exclude: ['out', 'opa'] } }, ['ann', 'bob', 'lea', 'chi']],
    [{ assignment: { users: [] } }, []],
    [{ assignment: { assignee: '=lastCompletedBy[1]' } }, []],
    [{ assignee: 'bob' }, []],
  ];
  for (const [task, expected] of cases) {
    const key = await open(task, { picked: 'bob', starter: 'out' }, ann);
    expect(await who('claimable', key), JSON.stringify(task)).toEqual(expected);
  }
});

test('a lane stands for what the organisation knows by its name or id, and otherwise for everyone', async () => {
  const { mill, openKeys, who } = await openOffice();
  await mill.saveGroup({ id: 'empty', name: 'Nobody yet' });
  const lane = (id, name, inner = '') =>
    `<bpmn:lane id="${id}" name="${name}"><bpmn:flowNodeRef>task</bpmn:flowNodeRef>${inner && `<bpmn:childLaneSet>${inner}</bpmn:childLaneSet>`}</bpmn:lane>`;
  const cases = [
    [lane('Lane_1', 'Claims desk'), {}, ['ann', 'bob', 'lea']],
    [lane('chief', 'The top'), {}, ['chi']],
    [lane('Lane_1', 'starter'), {}, ['ann']],
    [lane('Lane_1', 'Firm', lane('Lane_2', 'Clerks')), {}, ['ann', 'bob']],
    [lane('Lane_1', 'Lead', lane('Lane_2', 'Mornings')), {}, ['lea']],
    [lane('Lane_1', 'Back office'), {}, EVERYONE],
    [lane('Lane_1', 'Nobody yet'), {}, []],
    [lane('Lane_1', 'Clerks'), { candidateUsers: ['out'] }, ['out']],
  ];
  for (const [lanes, task, expected] of cases) {
    const { name, content } = oneTask('laned', task);
    const laned = content.replace('<bpmn:startEvent', `<bpmn:laneSet>${lanes}</bpmn:laneSet>$&`);
    await mill.deploy([{ name, content: laned }]);
    const [key] = await openKeys((await mill.start('laned')).key);
    expect(await who('claimable', key), lanes).toEqual(expected);
  }
});

test('anyone but the previous approver, also in a called process', async () => {
  const { mill, ann, bob, opa, openKeys, who } = await openOffice();
  const second = defineProcess('second')
    .start()
    .userTask('approve', { assignment: { units: ['claims'], exclude: '=lastCompletedBy' } })
    .userTask('sign', {
      assignment: { units: ['firm'], exclude: '=[completedBy.check, completedBy.approve]' },
    })
    .userTask('tell', { assignment: { assignee: '=starter' } });
  const first = defineProcess('first').start().userTask('check').callActivity('call', { process: 'second' });
  await mill.deploy([first.end().build(), second.end().build()]);
  const { key } = await ann.start('first');
  await ann.submitTask((await openKeys(key))[0]);

  const [approve] = await openKeys(key);
  expect(await who('claimable', approve)).toEqual(['bob', 'lea']);
  await bob.claimTask(approve);
  await expect(bob.delegateTask(approve, 'ann')).rejects.toThrow('who is excluded from it');
  await expect(opa.assignUserTask(approve, 'ann')).rejects.toThrow('who is excluded from it');
  await mill.setLeave('bob', { deputy: 'ann' });
  expect(await who('mine', approve)).toEqual(['bob']);
  await mill.setLeave('bob', { deputy: 'lea' });
  expect(await who('mine', approve)).toEqual(['bob', 'lea']);
  await bob.submitTask(approve);

  const [sign] = await openKeys(key);
  expect(await who('claimable', sign)).toEqual(['lea', 'chi']);
  await mill.completeUserTask(sign);
  expect(await who('mine', (await openKeys(key))[0])).toEqual(['ann']);
  expect((await mill.getHistory(key))[0].details.startedBy).toBe('ann');
});

test('people join, move, go on leave and leave while tasks are open', async () => {
  const { mill, ann, bob, lea, people, signIn, open, who, dismiss } = await openOffice();
  const pooled = await open({ assignment: { groups: ['clerks'] } });
  const approval = await open({ assignment: { managerOf: '=starter' } }, {}, ann);
  const personal = await open({ assignee: 'bob' });

  await mill.saveUser({ username: 'new', groups: ['clerks'], roles: ['task-worker'] });
  people.new = await signIn('new');
  expect(await who('claimable', pooled)).toEqual(['ann', 'bob', 'new']);

  await lea.claimTask(approval);
  await mill.saveUser({ username: 'ann', manager: 'chi' });
  expect([await who('mine', approval), await who('claimable', approval)]).toEqual([[], ['chi']]);
  await expect(lea.submitTask(approval)).rejects.toMatchObject({ code: 'NOT_FOUND' });

  await bob.claimTask(pooled);
  await mill.setLeave('bob', { deputy: 'lea' });
  await mill.setLeave('lea', { deputy: 'out' });
  expect([await who('mine', pooled), await who('claimable', pooled)]).toEqual([['bob', 'out'], []]);
  await mill.endLeave('lea');
  await mill.setLeave('bob');
  expect(await who('claimable', pooled)).toEqual(['ann', 'new']);

  await dismiss('bob');
  expect([await who('claimable', pooled), await who('claimable', personal)]).toEqual([
    ['ann', 'new'],
    ['lea'],
  ]);
  await ann.claimTask(pooled);
  await lea.submitTask(personal);
  expect(await who('completed', personal)).toEqual(['lea']);
});

test('a task that nobody can take is listed for those who manage tasks', async () => {
  const { mill, opa, ann, open } = await openOffice();
  await mill.saveUser({ username: 'idle' });
  const lost = [
    await open({ assignment: { managerOf: '=starter' } }),
    await open({ assignee: 'stranger' }),
    await open({ candidateUsers: ['idle'] }),
    await open({ candidateGroups: ['auditors'] }),
  ];
  await open({ candidateGroups: ['clerks'] });
  const listed = async (client) =>
    (await client.searchInbox({ view: 'unreachable' })).items.map((task) => task.userTaskKey).sort();
  expect(await listed(opa)).toEqual(lost.toSorted());
  expect(await listed(ann)).toEqual([]);
  await mill.saveUser({ username: 'idle', roles: ['task-worker'] });
  await opa.delegateTask(lost[1], 'ann');
  expect((await opa.countInbox()).unreachable).toBe(2);
});

test('a wrong assignment is refused when deployed, or becomes an incident', async () => {
  const compile = (task) => compileBpmn('a.bpmn', oneTask('a', task).content);
  await expect(compile({ assignee: 'a', assignment: { assignee: 'b' } })).rejects.toThrow('given twice');
  await expect(compile({ reminders: [{}] })).rejects.toThrow('exactly one of after');
  await expect(compile({ reminders: [{ after: 'soon' }] })).rejects.toThrow('not an ISO 8601 duration');
  await expect(compile({ reminders: Array(21).fill({ after: 'P1D' }) })).rejects.toThrow('at most 20');
  await expect(compile({ escalations: [{ after: 'P1D' }] })).rejects.toThrow('needs toManager');
  await expect(compile({ escalations: [{ after: 'P1D', toManager: true, mode: 'up' }] })).rejects.toThrow(
    'widen or',
  );

  const { mill, open } = await openOffice();
  for (const users of ['=[1]', '=for n in 1..1001 return string(n)'])
    expect(await open({ assignment: { users } })).toBeUndefined();
  const { items } = await mill.searchIncidents();
  expect(
    items.map(({ errorMessage }) => /must give a name, or a list of up to 1000/.test(errorMessage)),
  ).toEqual([true, true]);
});
