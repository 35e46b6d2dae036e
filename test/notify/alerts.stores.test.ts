import { createHmac } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { defineProcess } from '../../src/builder/index.js';
import { ALERT_LIMITS } from '../../src/notify/index.js';
import { DEFAULT_TENANT as tenant } from '../../src/protocol/index.js';
import { eventually, FORGETFUL, JOURNAL_ONLY } from '../support/node.js';
import { startMailServer } from '../support/smtp.js';
import { openNotifyingNode, startReceiver } from './node.js';

const MINUTE = 60_000;
const TIMES = { windowMs: MINUTE, quietMs: 60 * MINUTE };
const model = (id) => defineProcess(id).start().serviceTask('call', { type: id, retries: 1 }).end().build();

/** A node whose alerts see the test's clock. `pass` looks, lets time pass, looks again, and gives the new calls. */
async function scene(wiring = {}) {
  const receiver = await startReceiver();
  let time = Date.now();
  const open = async (where = undefined) =>
    openNotifyingNode({ where, outboundAllow: [receiver.host], clock: { now: () => time }, ...wiring });
  const it = {
    receiver,
    webhook: { url: `${receiver.url}/hooks/T0KEN-in-path` },
    node: await open(),
    async restart() {
      await it.node.crash();
      it.node = await open(it.node.where);
    },
    async pass(minutes) {
      const { ownership, notifier } = it.node;
      await ownership.runtime.settle();
      await notifier.watch.look(tenant);
      time += minutes * MINUTE;
      await notifier.watch.look(tenant);
      await eventually(() => expect(notifier.outbox.isIdle).toBe(true));
      return receiver.calls.splice(0);
    },
    poll: (type, maxJobs = 1000, of = tenant) => {
      const activation = { worker: 'w', timeoutMs: 1e9, waitMs: 0, signal: new AbortController().signal };
      return it.node.ownership.runtime.activateJobs({ ...activation, tenant: of, type, maxJobs });
    },
    async fail(id, count, message, of = tenant) {
      const mill = it.node.client(of);
      await mill.deploy([model(id)]);
      const keys = await Promise.all(Array.from({ length: count }, async () => (await mill.start(id)).key));
      const jobs = await it.poll(id, count, of);
      await Promise.all(jobs.map(({ key }, n) => mill.failJob(key, { retries: 0, message: message(n) })));
      return keys;
    },
  };
  return it;
}

function isSigned({ headers, body }, secret) {
  const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
  const digest = createHmac('sha256', Buffer.from(secret.slice(6), 'base64'))
    .update(signed)
    .digest('base64');
  return headers['webhook-signature'] === `v1,${digest}`;
}

test('a storm sends one digest, then only new causes, a reminder and the end, whatever restarts', async () => {
  const it = await scene();
  const rule = { on: 'incidents', processIds: ['pay', 'ship'], webhook: it.webhook, ...TIMES };
  const { signingSecret } = await it.node.mill.setAlertRule('ops', rule);
  const keys = await it.fail('pay', 40, (n) => `Order ${n} was declined\n<!channel>`);
  await it.fail('unwatched', 1, () => 'No matter');
  await it.fail('pay', 2, (n) => `Order ${n} was declined`, 'other');
  expect(await it.pass(0.5)).toEqual([]);
  keys.push(...(await it.fail('ship', 2, () => 'No van')));

  const [digest, ...more] = await it.pass(0.5);
  expect(more).toEqual([]);
  expect(isSigned(digest, signingSecret)).toBe(true);
  expect(digest).toMatchObject({ type: 'alert.firing', data: { rule: 'ops', tenantId: tenant } });
  expect(digest.data.causes).toMatchObject([
    { processDefinitionId: 'pay', elementId: 'call', count: 40, isNew: true, sample: { length: 3 } },
    { processDefinitionId: 'ship', count: 2, isNew: true },
  ]);
  expect(keys).toContain(digest.data.causes[0].sample[0].processInstanceKey);
  expect(digest.text).toMatch(
    /^42 open incidents of 2 causes\n[^]*declined &lt;!channel&gt;[^]*quiet for 1 hour/,
  );

  keys.push(...(await it.fail('pay', 5, (n) => `Order ${n} was declined`)));
  await it.restart();
  expect(await it.node.mill.setAlertRule('ops', rule)).toMatchObject({ isFiring: true, signingSecret: null });
  expect(await it.pass(30)).toEqual([]);
  keys.push(...(await it.fail('pay', 1, () => 'The bank is closed')));
  const causes = [
    { count: 1, isNew: true },
    { count: 45, isNew: false },
    { count: 2, isNew: false },
  ];
  expect(await it.pass(1)).toMatchObject([{ type: 'alert.firing', data: { causes } }]);
  expect(await it.pass(59)).toEqual([]);
  expect(await it.pass(1)).toMatchObject([{ type: 'alert.reminder' }]);

  await Promise.all(keys.map((key) => it.node.mill.cancel(key)));
  expect(await it.pass(1)).toMatchObject([{ type: 'alert.cleared' }]);
  expect(await it.pass(600)).toEqual([]);
  expect(await it.node.mill.getAlertRule('ops')).toMatchObject({ isFiring: false });
});

test('more causes than a digest shows are counted, by mail', async () => {
  const smtp = await startMailServer();
  onTestFinished(smtp.close);
  const it = await scene({ mail: { smtpUrl: smtp.url }, publicUrl: 'https://mill.example.org' });
  await it.node.mill.setAlertRule('ops', { on: 'incidents', emails: ['ops@example.org'], ...TIMES });
  await it.fail('pay', ALERT_LIMITS.groupsShownMax + 3, (n) => 'x'.repeat(n + 1));
  await it.pass(1);
  await it.pass(1);
  expect(smtp.mails).toMatchObject([
    { to: ['ops@example.org'], subject: '[ops] over 20 open incidents of 23 causes' },
  ]);
  expect(smtp.mails[0].text).toMatch(/And 3 more[^]*https:\/\/mill.example.org/);
});

test('a job type with no worker is told of, but not one that is polled, paused or served', async () => {
  const it = await scene({ settings: FORGETFUL });
  const types = ['lost', 'polled', 'paused', 'busy'];
  const { mill, ownership } = it.node;
  await mill.deploy(types.map(model));
  await mill.pause('jobType', 'paused');
  mill.work('busy', () => new Promise(() => {}), { concurrency: 1 });
  const { key } = await mill.start('lost');
  await Promise.all(types.flatMap((type) => Array.from({ length: 9 }, () => mill.start(type))));
  await eventually(() => expect(ownership.runtime.gauges().readyJobs).toBeLessThan(10));
  await mill.setAlertRule('idle', { on: 'no-worker', webhook: it.webhook, ...TIMES });

  const calls = [];
  for (let round = 0; round < 3; round++) {
    await it.poll('polled', 1);
    calls.push(...(await it.pass(0.6)));
  }
  const lost = { type: 'lost', instanceCount: 10, lastWorkerDate: null };
  expect(calls).toMatchObject([{ type: 'alert.firing', data: { jobTypes: [lost] } }]);
  expect(await mill.getUnservedJobTypes({ graceMs: MINUTE })).toMatchObject([lost]);
  expect((await mill.getUnservedJobTypes({ graceMs: 0 })).map(({ type }) => type)).toEqual([
    'lost',
    'polled',
  ]);
  expect(await it.node.client('other').getUnservedJobTypes()).toEqual([]);
  expect(BigInt(calls[0].data.jobTypes[0].oldestInstanceKey)).toBeLessThanOrEqual(BigInt(key));

  // Workers have a window to come back, and what was told is neither repeated nor called over.
  await it.restart();
  expect(await it.pass(0.9)).toEqual([]);
  const takeAll = async (type) => (await it.poll(type)).length > 0 && takeAll(type);
  for (const type of ['busy', 'polled']) await takeAll(type);
  expect(await it.pass(5)).toEqual([]);
  await takeAll('lost');
  expect(await it.pass(1)).toMatchObject([{ type: 'alert.cleared' }]);
});

test('looking forces no checkpoint, runs by itself, and stops with the last rule', async () => {
  const it = await scene({ settings: JOURNAL_ONLY, clock: undefined });
  const { mill, notifier, ownership } = it.node;
  expect(notifier.watch.isIdle).toBe(true);
  await it.fail('pay', 1, () => 'Declined');
  await ownership.runtime.settle();
  await mill.start('pay');
  const { checkpoints } = ownership.counters;
  await mill.setAlertRule('ops', { on: 'incidents', webhook: it.webhook, windowMs: 1000 });
  await eventually(() => expect(it.receiver.calls).toHaveLength(1));
  expect(ownership.counters.checkpoints).toBe(checkpoints);
  expect([await mill.deleteAlertRule('ops'), await mill.deleteAlertRule('ops')]).toEqual([true, false]);
  await eventually(() => expect(notifier.watch.isIdle && notifier.outbox.isIdle).toBe(true));
});

test('a webhook is tried again with the same id, and its state can be seen', async () => {
  const it = await scene();
  const { mill, notifier } = it.node;
  await mill.setAlertRule('ops', { on: 'incidents', webhook: it.webhook, ...TIMES });
  await it.fail('pay', 1, () => 'Declined');
  await it.pass(0);
  it.receiver.statuses.push(429, 410);
  const passing = it.pass(1);
  const latest = async () => (await mill.getDeliveries({ rule: 'ops' })).items[0];
  await eventually(async () =>
    expect(await latest()).toMatchObject({ lastError: 'The receiver answered 429' }),
  );
  const { id, state, nextAttemptDate } = await latest();
  expect([state, Date.parse(nextAttemptDate) > Date.now() + 5 * MINUTE]).toEqual(['QUEUED', true]);
  await mill.retryDelivery(id);
  const calls = await passing;
  expect(await latest()).toMatchObject({ state: 'FAILED', attempts: 2 });
  await mill.retryDelivery(id);
  calls.push(...(await it.pass(0)));
  expect(calls.map(({ headers }) => headers['webhook-id'])).toEqual([id, id, id]);
  expect(await mill.retryDelivery(id)).toMatchObject({ state: 'SENT', to: [it.receiver.url] });

  await notifier.mail({ tenant, id: 'note', to: ['a@example.org'], subject: 'Note', text: '' });
  const first = await mill.getDeliveries({ limit: 1 });
  expect(first.items).toMatchObject([{ id: 'note', rule: null, state: 'FAILED' }]);
  expect(await mill.getDeliveries({ after: first.after })).toMatchObject({ items: [{ id }], after: null });
  const other = it.node.client('other');
  expect([(await other.getDeliveries()).items, await other.getAlertRules()]).toEqual([[], []]);
  await expect(other.retryDelivery(id)).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test("a webhook's secrets are shown once or referenced, and stay out of the store and the log", async () => {
  const it = await scene({ outboundResolver: async () => ['127.0.0.2'] });
  const { mill, notifier, store, logger } = it.node;
  const { calls, statuses, url } = it.receiver;
  const set = (webhook) => mill.setAlertRule('ops', { on: 'incidents', webhook });
  const made = (await set(it.webhook)).signingSecret;
  const renewed = (await set({ renewSecret: true })).signingSecret;
  expect(await mill.testAlertRule('ops')).toMatchObject({ state: 'SENT' });
  expect([calls[0].path, isSigned(calls[0], made), isSigned(calls[0], renewed)]).toEqual([
    '/hooks/T0KEN-in-path',
    false,
    true,
  ]);
  const audit = await store.reads.selectFrom('audit').selectAll().execute();
  const stored = await store.reads.selectFrom('alert_rule').selectAll().execute();
  const seen = JSON.stringify([
    audit,
    stored,
    logger.lines,
    await mill.getAlertRules(),
    await mill.getDeliveries(),
  ]);
  expect(seen).not.toMatch(/T0KEN|whsec_/);

  await mill.setSecret('KEY', made);
  await mill.setSecret('PATH', 'by-reference');
  expect(await set({ url: `${url}/{{secrets.PATH}}`, secret: '{{secrets.KEY}}' })).toMatchObject({
    signingSecret: null,
    webhookOrigin: url,
  });
  statuses.push(500);
  expect(await mill.testAlertRule('ops')).toMatchObject({ state: 'FAILED', attempts: 1 });
  expect([calls[1].path, isSigned(calls[1], made)]).toEqual(['/by-reference', true]);

  await set({ url: `http://inside.test:${new URL(url).port}/` });
  expect((await mill.testAlertRule('ops')).lastError).toContain('is not a public destination');

  // A call whose answer was lost comes again.
  const by = { tenant, username: 'test' };
  const again = (answeredBelow) =>
    notifier.rules.set(
      by,
      'ops',
      { on: 'incidents', webhook: { renewSecret: true } },
      { client: 'c', sequence: 9, answeredBelow },
    );
  const { signingSecret } = await again(1);
  expect([signingSecret.length, (await again(2)).signingSecret]).toEqual([50, signingSecret]);
});

test('bad rules are refused, and rules and tests are bounded', async () => {
  const { host, url } = await startReceiver();
  const { mill } = await openNotifyingNode();
  const rule = { on: 'incidents', emails: ['ops@example.org'] };
  const refusals = [
    [{ on: 'incidents' }, 'either emails or a webhook'],
    [{ ...rule, emails: ['a@example.org\nBcc: b@example.org'] }, 'one bare email address'],
    [{ ...rule, jobTypes: ['a'] }, 'only for a rule on no-worker'],
    [{ ...rule, windowMs: 5000, quietMs: 1000 }, 'at least windowMs'],
    [{ on: 'incidents', webhook: {} }, 'webhook.url is required'],
    [{ on: 'incidents', webhook: { url: 'nothing' } }, 'not an http or https URL'],
    [{ on: 'incidents', webhook: { url } }, `${host} is not a public destination`],
    [{ on: 'incidents', webhook: { url, secret: 'short' } }, 'whsec_'],
    [{ on: 'incidents', webhook: { url, secret: '{{secrets.NONE}}' } }, 'no secret NONE'],
  ];
  for (const [settings, message] of refusals)
    await expect(mill.setAlertRule('a', settings)).rejects.toThrow(message);

  for (let n = 0; n < ALERT_LIMITS.rulesMax; n++)
    await mill.setAlertRule(`r${n}`, { ...rule, isEnabled: false });
  await expect(mill.setAlertRule('a', rule)).rejects.toThrow('50 alert rules');
  expect((await mill.setAlertRule('r0', rule)).warning).toContain('No mail server is configured');
  const tests = await Promise.all(
    Array.from({ length: ALERT_LIMITS.testsPerMinuteMax }, () => mill.testAlertRule('r0')),
  );
  expect(tests[0]).toMatchObject({ state: 'FAILED', lastError: expect.stringContaining('No mail server') });
  await expect(mill.testAlertRule('r0')).rejects.toThrow('10 tests a minute');
});
