import { expect, it, vi } from 'vitest';
import { billedNode, instant, perInstance } from './support.js';

const FORBIDDEN = { code: 'FORBIDDEN' };
const ofAcme = { tenantId: 'acme' };

it("a tenant reads only its own billing, and one's budget bars no other", async () => {
  const { mill, client, services, subscribe, run } = await billedNode();
  vi.spyOn(services.access, 'hasTenant').mockImplementation((tenant) => tenant !== 'nobody');
  await subscribe([perInstance('1')]);
  await mill.publishPrices('deal', { currency: 'JPY', rates: [perInstance('30')] });
  await mill.saveBillingPlan('special', { policy: 'deal' });
  await mill.saveBillingPlan('open', { policy: 'deal', fee: '900', isPublic: true });
  await mill.assignBillingPlan('special', ofAcme);
  const acme = client({}, 'acme');
  await acme.deploy([instant('a')]);
  await acme.run('a');
  await acme.saveBudget('cap', { amount: '30', thresholds: [{ percent: 100, refusesStarts: true }] });
  await expect(acme.start('a')).rejects.toMatchObject(FORBIDDEN);
  await run('a', 2);

  expect(await acme.getStatement()).toMatchObject({ currency: 'JPY', total: '30' });
  expect(await mill.getStatement('current', ofAcme)).toEqual(await acme.getStatement());
  expect(await mill.getStatement()).toMatchObject({ currency: 'EUR', total: '2.00' });
  expect(await mill.getBudgets()).toEqual([]);
  expect((await acme.getBillingPlans()).map(({ name }) => name)).toEqual(['open', 'special']);
  expect((await acme.getPricePolicies()).map(({ name }) => name)).toEqual(['deal']);
  for (const call of [
    () => acme.getPricePolicy('list'),
    () => acme.estimateCost({ loads: [{ instances: 1 }], plans: ['basic'] }),
    () => mill.getStatement('current', { tenantId: 'nobody' }),
  ])
    await expect(call()).rejects.toMatchObject({ code: 'NOT_FOUND' });

  const other = { tenantId: '<default>' };
  for (const call of [
    () => acme.getStatement('current', other),
    () => acme.getUsageReportCsv(other),
    () => acme.getBudgets(other),
    () => acme.getBillingAccount(other),
    () => acme.getBillingAccounts(),
    () => acme.grantCredit({ reference: 'gift', amount: '100' }),
    () => acme.assignBillingPlan(null),
    () => acme.publishPrices('deal', { currency: 'JPY', rates: [] }),
  ])
    await expect(call()).rejects.toMatchObject(FORBIDDEN);

  // Somebody whose permissions are for the process `b` alone.
  vi.spyOn(services.access, 'can').mockImplementation(
    (_principal, _permission, processId) => processId === 'b',
  );
  await acme.saveBudget('own', { amount: '5', processId: 'b' });
  expect((await acme.getBudgets()).map(({ name }) => name)).toEqual(['own']);
  expect(await acme.getUsageReport({ processId: 'b' })).toMatchObject({ total: '0' });
  for (const call of [
    () => acme.getStatement(),
    () => acme.getUsageReport({ processId: 'a' }),
    () => acme.saveBudget('cap', { amount: '5', processId: 'b' }),
    () => acme.deleteBudget('cap'),
  ])
    await expect(call()).rejects.toMatchObject(FORBIDDEN);
});
