import { expect, onTestFinished, test } from 'vitest';
import { OUTBOX_LIMITS } from '../../src/notify/index.js';
import { DEFAULT_TENANT as tenant } from '../../src/protocol/index.js';
import { eventually } from '../support/node.js';
import { startMailServer } from '../support/smtp.js';
import { openNotifyingNode } from './node.js';

const MAIL = { tenant, id: 'one', to: ['ada@example.org'], subject: 'Due', text: 'Größe: 4' };

async function mailServer(options = {}) {
  const smtp = await startMailServer(options);
  onTestFinished(smtp.close);
  return smtp;
}

const rowsOf = ({ store }) => store.reads.selectFrom('delivery').selectAll().orderBy('sequence').execute();

test('a mail is sent once for each tenant and id, and its text begins no header', async () => {
  const smtp = await mailServer({ password: 'p@ss w+rd%' });
  const node = await openNotifyingNode({ mail: { smtpUrl: smtp.url, from: 'Mill <mill@example.org>' } });
  expect(node.notifier.outbox.isIdle).toBe(true);
  const to = ['ada@example.org', 'x@example.org\r\nBcc: eve@example.org', 'a@example.org, eve@example.org'];
  const mail = { ...MAIL, to, subject: 'Fällig\r\nBcc: eve@example.org' };
  await Promise.all([node.notifier.mail(mail), node.notifier.mail(mail)]);
  await node.notifier.mail({ ...mail, tenant: 'other' });
  await eventually(() => expect(node.notifier.outbox.isIdle).toBe(true));
  const sent = { from: 'mill@example.org', to: ['ada@example.org'], text: 'Größe: 4' };
  expect(smtp.mails).toMatchObject([sent, sent]);
  expect(smtp.mails[0].subject).toBe('Fällig Bcc: eve@example.org');
  expect(smtp.mails[0].headers.bcc).toBeUndefined();
});

test('a mail that is put off outlives a kill, and one that is refused for good is not tried again', async () => {
  const smtp = await mailServer();
  smtp.refusals.set('ada@example.org', 451).set('gone@example.org', 550);
  const mail = { smtpUrl: smtp.url };
  const first = await openNotifyingNode({ mail });
  await first.notifier.mail({ ...MAIL, id: 'gone', to: ['gone@example.org'] });
  await first.notifier.mail({ ...MAIL, id: 'part', to: ['gone@example.org', 'bo@example.org'] });
  await first.notifier.mail(MAIL);
  await eventually(async () =>
    expect(await rowsOf(first)).toMatchObject([
      { state: 'FAILED', attempts: 1, last_error: expect.stringContaining('550') },
      { state: 'SENT', last_error: 'The mail server refused gone@example.org' },
      { state: 'QUEUED', last_error: expect.stringContaining('451') },
    ]),
  );
  await first.crash();
  smtp.refusals.clear();
  const second = await openNotifyingNode({ mail, where: first.where });
  await second.notifier.mail(MAIL);
  await eventually(() => expect(second.notifier.outbox.isIdle).toBe(true));
  expect(smtp.mails.map(({ to }) => to)).toEqual([['bo@example.org'], ['ada@example.org']]);
});

test("the mail server's password reaches neither the log nor the list", async () => {
  const smtp = await mailServer({ password: 'right' });
  const node = await openNotifyingNode({ mail: { smtpUrl: smtp.url.replace('right', 'hunter%402222') } });
  await node.notifier.mail(MAIL);
  await eventually(() => expect(JSON.stringify(node.logger.lines)).toContain('535 Not'));
  expect(await rowsOf(node)).toMatchObject([{ state: 'QUEUED' }]);
  expect(JSON.stringify([await rowsOf(node), node.logger.lines])).not.toContain('hunter');
});

test('without a mail server, a mail is listed as failed with the reason', async () => {
  const node = await openNotifyingNode();
  await node.notifier.mail({ ...MAIL, id: 'x'.repeat(5000), text: 'a\0b' });
  expect(await rowsOf(node)).toMatchObject([
    { state: 'FAILED', last_error: expect.stringContaining('No mail server is configured') },
  ]);
});

test('the queue is bounded, and old deliveries are purged', async () => {
  const smtp = await mailServer();
  const node = await openNotifyingNode({ mail: { smtpUrl: smtp.url } });
  const { queuedMax, keptMs } = OUTBOX_LIMITS;
  const { sql } = await import('kysely');
  const [old, later] = [Date.now() - keptMs - 1, Date.now() + 1e7].map((time) => sql.lit(time));
  await node.store.transaction((db) =>
    sql`with recursive n(i) as (select 0 union all select i + 1 from n where i < ${sql.lit(queuedMax)})
      insert into delivery select ${tenant}, 'n' || i, i, 'email', '', '[]', '', 'QUEUED', 0,
        case when i > 0 then ${later} end, null, ${old}, null, '' from n`.execute(db),
  );
  await node.notifier.mail(MAIL);
  const rows = await rowsOf(node);
  expect([rows.length, rows[0].id]).toEqual([queuedMax + 1, 'n1']);
  expect(rows.at(-1)).toMatchObject({ state: 'FAILED', last_error: '10000 deliveries are queued already' });
});
