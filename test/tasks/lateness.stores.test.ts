import { expect, onTestFinished, test } from 'vitest';
import { eventually, FORGETFUL, JOURNAL_ONLY, manualWorker } from '../support/node.js';
import { startMailServer } from '../support/smtp.js';
import { DAY, MONDAY, openOffice } from './office.js';

const day = (count) => MONDAY + count * DAY;
const noticesOf = async (mill, key) => (await mill.getTaskPage(key)).task.notices.map(({ kind }) => kind);

async function postOffice() {
  const { url, mails, close } = await startMailServer();
  onTestFinished(close);
  const expectMails = (expected) =>
    eventually(() =>
      expect(mails.map(({ subject, to }) => `${subject} to ${to.toSorted()}`).sort()).toEqual(
        expected.toSorted(),
      ),
    );
  return { mail: { smtpUrl: url, from: 'mill@example.com' }, expectMails };
}

test('reminders and escalations follow the clock and the due date, wait while suspended, and are mailed', async () => {
  const { mail, expectMails } = await postOffice();
  const { mill, ann, lea, open, who } = await openOffice({ mail, settings: FORGETFUL });
  const key = await open({
    name: 'Check',
    assignment: { groups: ['clerks'] },
    dueDate: '=now() + duration("P5D")',
    reminders: [{ after: 'P1D' }, { beforeDue: '=duration("P1D")' }],
    escalations: [
      { afterDue: 'P1D', toManager: true },
      { afterDue: 'P2D', toManager: true },
    ],
  });
  const { processInstanceKey } = await mill.getUserTask(key);
  await mill.pinClock(day(1));
  const sent = ['Reminder: Check to ann@example.com,bob@example.com'];
  await expectMails(sent);

  await ann.claimTask(key);
  await mill.updateUserTask(key, { dueDate: new Date(day(10)).toISOString() });
  await mill.pinClock(day(8));
  await mill.suspend(processInstanceKey);
  await mill.pinClock(day(9));
  expect(await noticesOf(mill, key)).toEqual(['reminder']);
  expect(await ann.getTaskPage(key)).toMatchObject({
    isSuspended: true,
    task: { actions: ['comment', 'attach'] },
  });
  await mill.resume(processInstanceKey);
  await expectMails([...sent, (sent[1] = 'Reminder: Check to ann@example.com')]);

  await mill.pinClock(day(11));
  expect([await who('mine', key), await who('claimable', key)]).toEqual([['ann'], ['lea']]);
  await expectMails([...sent, 'Escalated: Check to ann@example.com,lea@example.com']);
  await mill.pinClock(day(12));
  expect(await who('claimable', key)).toEqual(['lea', 'chi']);
  await lea.claimTask(key);
  expect([await who('mine', key), await who('claimable', key)]).toEqual([['lea'], []]);
  await mill.pinClock(day(99));
  expect(await noticesOf(mill, key)).toEqual(['reminder', 'reminder', 'escalation', 'escalation']);
});

test('an escalation reassigns or widens, through the listeners', async () => {
  const { mill, services, open, who } = await openOffice();
  const after = 'P1D';
  const listener = manualWorker(mill, 'assigning');
  const reassign = { after, mode: 'reassign', toManager: true };
  const held = await open({ assignee: 'ann', candidateGroups: ['clerks'], escalations: [reassign] });
  const pooled = await open({ candidateGroups: ['clerks'], escalations: [reassign] });
  const anyones = await open({ escalations: [{ after, users: ['chi'] }] });
  const vetoed = await open({
    candidateUsers: ['ann'],
    escalations: [{ after, mode: 'reassign', users: ['chi'] }],
    listeners: [{ on: 'updating', type: 'assigning' }],
  });
  await mill.pinClock(day(1));
  expect(await mill.getUserTask(held)).toMatchObject({ assignee: null, candidateGroups: [] });
  expect([await who('claimable', held), await who('claimable', pooled)]).toEqual([['lea'], ['lea']]);
  expect(await who('claimable', anyones)).toHaveLength(6);

  const job = await listener.next();
  expect(job.userTask.action).toBe('escalate');
  await new Promise((done) =>
    services.ownership.runtime.completeJob(job.tenantId, job.key, {}, done, { denied: true }),
  );
  expect([await who('claimable', vetoed), await noticesOf(mill, vetoed)]).toEqual([['ann'], []]);
});

test('a reminder is mailed once, whenever the node is killed', async () => {
  const { mail, expectMails } = await postOffice();
  const first = await openOffice({ mail, settings: JOURNAL_ONLY });
  const { where } = first;
  const key = await first.open({
    name: 'Pay',
    assignee: 'bob',
    reminders: [{ after: 'P1D' }, { after: 'P2D' }],
  });
  // Recorded in the journal, and in no table.
  first.services.ownership.onTaskNotice = undefined;
  await first.mill.pinClock(day(1));
  await first.crash();

  const second = await openOffice({ where, mail, now: day(1) });
  const reminder = 'Reminder: Pay to bob@example.com';
  await expectMails([reminder]);
  await second.services.tasks.close();
  // As if it had died between queuing the mail and counting it.
  await second.store.transaction((db) => db.updateTable('user_task').set({ mailed_count: 0 }).execute());
  await second.close();

  const third = await openOffice({ where, mail, now: day(2) });
  const mailed = () => third.store.reads.selectFrom('user_task').select('mailed_count').execute();
  await eventually(async () => expect(await mailed()).toEqual([{ mailed_count: 2 }]));
  await expectMails([reminder, reminder]);
  expect(await noticesOf(third.mill, key)).toEqual(['reminder', 'reminder']);
});
