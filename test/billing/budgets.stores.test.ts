import { expect, it, vi } from 'vitest';
import { defineProcess } from '../../src/index.js';
import { tasks } from '../support/bpmn.js';
import { eventually, manualWorker } from '../support/node.js';
import { billedNode, perInstance } from './support.js';

const REFUSED = { code: 'FORBIDDEN' };
const stopping = (amount, more = {}) => ({
  amount,
  thresholds: [{ percent: 100, refusesStarts: true }],
  ...more,
});

it('a budget mails each threshold once a period, and refuses starts while running instances finish', async () => {
  const { mill, subscribe, run, services, setTime } = await billedNode({
    settings: { checkpointIntervalMs: 10 },
  });
  const mail = vi.spyOn(services.notifier, 'mail');
  const subjects = () => mail.mock.calls.map(([{ subject }]) => subject.split(' ').at(-1));
  await subscribe([perInstance('1')]);
  await mill.deploy([tasks('work', 'step')]);
  const worker = manualWorker(mill, 'step');
  expect(services.billing.isWatching).toBe(false);
  const budget = {
    amount: '10',
    thresholds: [{ percent: 50 }, { percent: 100, refusesStarts: true }],
    emails: ['owner@example.com'],
  };
  await mill.saveBudget('cap', budget);
  const { key } = await mill.start('work');
  await run('a', 4);
  expect(await mill.getBudgets()).toMatchObject([
    { spent: '5.00', reachedPercents: [50], isRefusingStarts: false },
  ]);

  // Nothing reads the budget here, so it is the timer that acts.
  await run('a', 5);
  await eventually(() => expect(subjects()).toEqual(['50%', '100%']));
  expect(mail.mock.calls[1][0]).toMatchObject({
    to: budget.emails,
    text: expect.stringContaining('10.00 EUR of 10.00 EUR'),
  });
  await expect(mill.start('b')).rejects.toThrow("the budget 'cap' refuses starts until 2030-02-01");
  (await worker.next()).complete({ done: true });
  expect((await mill.result(key)).variables).toEqual({ done: true });

  await mill.saveBudget('cap', { ...budget, amount: '11' });
  await run('a', 1);
  expect(await mill.getBudgets()).toMatchObject([{ isRefusingStarts: true }]);
  expect(subjects()).toHaveLength(2);

  setTime('2030-02-01T00:00Z');
  expect(await mill.getBudgets()).toMatchObject([{ spent: '0.00' }]);
  await run('a', 6);
  await mill.getBudgets();
  expect(subjects()).toEqual(['50%', '100%', '50%']);
  expect(new Set(mail.mock.calls.map(([{ id }]) => id)).size).toBe(3);
  await mill.deleteBudget('cap');
  await eventually(() => expect(services.billing.isWatching).toBe(false));
});

it("a process's daily budget holds from the first moment after a crash, and lifts at midnight", async () => {
  const first = await billedNode();
  await first.mill.updateBillingAccount({ timeZone: 'Asia/Kolkata' });
  await first.subscribe([perInstance('1')]);
  await first.mill.saveBudget(
    'daily',
    stopping('2', { period: 'day', processId: 'a', emails: ['a@example.com'] }),
  );
  await first.run('a', 2);
  await first.run('b', 5);
  expect(await first.mill.getBudgets()).toMatchObject([
    { spent: '2.00', endDate: '2030-01-01T18:30:00.000Z' },
  ]);
  await first.crash();

  const { mill, services, setTime } = await billedNode({ where: first.where, at: '2030-01-01T18:29Z' });
  const mail = vi.spyOn(services.notifier, 'mail');
  await expect(mill.start('a')).rejects.toMatchObject(REFUSED);
  setTime('2030-01-01T18:30Z');
  await mill.run('b');
  await eventually(() => mill.run('a'));
  expect(await mill.getBudgets()).toMatchObject([{ spent: '1.00' }]);
  expect(mail).not.toHaveBeenCalled();
});

it('a prepaid tenant starts only while it has credit, by message too', async () => {
  const { mill, subscribe, run, setTime, services } = await billedNode();
  await subscribe([perInstance('1')]);
  await mill.deploy([defineProcess('told').start({ message: 'go' }).end().build()]);
  await mill.updateBillingAccount({ isPrepaid: true });
  await expect(mill.start('a')).rejects.toThrow('the prepaid credit has run out');
  await expect(mill.publishMessage('go')).rejects.toThrow('the prepaid credit has run out');

  await mill.grantCredit({ reference: 'first', amount: '2' });
  await mill.publishMessage('go');
  await run('a', 1);
  expect(await mill.getBillingAccount()).toMatchObject({ spent: '2.00', refusals: [{ processId: null }] });
  await expect(mill.start('a')).rejects.toMatchObject(REFUSED);

  setTime('2030-01-01T00:15Z');
  await mill.grantCredit({ reference: 'second', amount: '5', expiryDate: '2030-01-02' });
  await run('a', 1);
  setTime('2030-01-02T00:00Z');
  expect(await mill.getBillingAccount()).toMatchObject({ creditBalance: '0.00' });
  await expect(mill.start('a')).rejects.toMatchObject(REFUSED);
  await mill.updateBillingAccount({ isPrepaid: false });
  await run('a', 1);
  await eventually(() => expect(services.billing.isWatching).toBe(false));
});
