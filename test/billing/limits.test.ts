import { expect, it } from 'vitest';
import { BILLING_LIMITS } from '../../src/billing/index.js';
import { billedNode } from './support.js';

const { versionsMax, policiesMax, plansMax, assignmentsMax, creditsMax, budgetsMax, callsMax } =
  BILLING_LIMITS;

it('refuses one more than each limit allows', async () => {
  const { mill, services, store, subscribe, setTime } = await billedNode();
  await subscribe([]);
  await mill.grantCredit({ reference: 'paid', amount: '1' });
  await mill.saveBudget('cap', { amount: '1' });
  /** Copies a table's row until it has this many. */
  const fill = (table, count, changeOf) =>
    store.transaction(async (db) => {
      const row = await db.selectFrom(table).selectAll().executeTakeFirst();
      const rows = Array.from({ length: count - 1 }, (_, index) => ({ ...row, ...changeOf(index + 1) }));
      while (rows.length > 0) await db.insertInto(table).values(rows.splice(0, 1000)).execute();
    });

  // Not through the client, which would try again.
  const read = () =>
    services.billing.statement({ username: 'test', tenant: '<default>' }, undefined, 'current');
  const calls = await Promise.allSettled(Array.from({ length: callsMax + 1 }, read));
  expect(calls.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['RESOURCE_EXHAUSTED']);

  const usage = {
    tenant: '<default>',
    period: 0,
    partition_id: 0,
    started: 0,
    ended: 0,
    tasks: 0,
    work_ms: 0,
    bytes: 1,
  };
  const processes = Array.from({ length: 30 }, (_, index) => ({ ...usage, process_id: `p${index}` }));
  await store.transaction((db) => db.insertInto('usage').values(processes).execute());
  setTime('2030-01-31T00:00Z');
  await expect(mill.getUsageReport({ interval: 'hour', byProcess: true })).rejects.toThrow(
    'at most 20000 rows',
  );

  await fill('price_version', versionsMax, (index) => ({ version: index + 1 }));
  await fill('price_version', policiesMax, (index) => ({ policy: `p${index}`, version: 1 }));
  await fill('billing_plan', plansMax, (index) => ({ name: `p${index}` }));
  await fill('plan_assignment', assignmentsMax, (index) => ({ effective_time: Date.UTC(2031, 0, index) }));
  await fill('credit', creditsMax, (index) => ({ reference: `c${index}` }));
  await fill('budget', budgetsMax, (index) => ({ name: `b${index}` }));
  const prices = { currency: 'EUR', rates: [], timeZone: 'Asia/Tokyo' };
  for (const [call, text] of [
    [() => mill.publishPrices('list', prices), `${versionsMax} versions`],
    [() => mill.publishPrices('new', prices), `${policiesMax} price policies`],
    [() => mill.saveBillingPlan('new', { policy: 'list' }), `${plansMax} plans`],
    [() => mill.assignBillingPlan(null), `${assignmentsMax} assignments`],
    [() => mill.grantCredit({ reference: 'new', amount: '1' }), `${creditsMax} credits`],
    [() => mill.saveBudget('new', { amount: '1' }), `${budgetsMax} budgets`],
    [() => mill.estimateCost({ loads: [{ instances: 1 }] }), 'plans is required'],
  ])
    await expect(call()).rejects.toThrow(text);
});
