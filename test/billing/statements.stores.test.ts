import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { Billing } from '../../src/billing/index.js';
import { tasks } from '../support/bpmn.js';
import { JOURNAL_ONLY, manualWorker } from '../support/node.js';
import { billedNode, cents, linesOf, perInstance, sum } from './support.js';

describe('a statement', () => {
  it('prices what ran, by version, and stays as it is once its month has ended', async () => {
    const { mill, subscribe, run, setTime, crash, where } = await billedNode({ settings: JOURNAL_ONLY });
    const others = [
      { meter: 'tasks', kind: 'perUnit', unitPrice: '0.25' },
      { meter: 'workSeconds', kind: 'perUnit', unitPrice: '36', per: 3600 },
    ];
    await subscribe([perInstance('0.10'), ...others], { fee: '31', included: { instances: 2 } });
    await mill.deploy([tasks('work', 'step')]);
    const worker = manualWorker(mill, 'step', { timeoutMs: 3_600_000 });
    await run('a', 5);
    const { key } = await mill.start('work');
    const job = await worker.next();
    setTime('2030-01-01T00:20:00.500Z');
    job.complete({});
    await mill.result(key);

    setTime('2030-01-10T23:50Z');
    await mill.publishPrices('list', { currency: 'EUR', rates: [perInstance('0.20')] });
    await run('a', 4);
    const open = await mill.getStatement();
    expect(open).toMatchObject({ period: '2030-01', currency: 'EUR', isProvisional: true, total: '23.46' });
    expect(open.usage).toMatchObject({ instances: '10', tasks: '1', workSeconds: '1200.5' });
    expect(open.lines[0]).toMatchObject({ kind: 'fee', plan: 'basic', amount: '10.00' });
    expect(linesOf(open)).toEqual([
      'a included 2 0.00',
      'a usage v1 3 0.30',
      'a usage v2 4 0.80',
      'work usage v1 1 0.10',
    ]);
    expect(linesOf(open, 'workSeconds')).toEqual(['work usage v1 1200.5 12.01']);

    // The month's last instance is in the journal alone when the node dies.
    setTime('2030-01-31T23:59:59.999Z');
    await run('b', 1);
    await crash();
    const next = await billedNode({ where, at: '2030-02-01T00:00Z' });
    await next.run('b', 3);
    const closed = await next.mill.getStatement('2030-01');
    expect(closed).toMatchObject({ isProvisional: false, total: '44.66', usage: { instances: '11' } });
    expect(sum(closed.lines.map(({ amount }) => amount))).toBe(cents(closed.subtotal));

    const late = { effectiveFrom: '2030-01-31T23:45Z' };
    for (const change of [
      () => next.mill.publishPrices('list', { currency: 'EUR', rates: [], ...late }),
      () => next.mill.assignBillingPlan(null, late),
      () => next.mill.unassignBillingPlan('2030-01-01'),
      () => next.mill.updateBillingAccount({ timeZone: 'Asia/Tokyo' }),
      () => next.mill.saveBillingPlan('basic', { policy: 'list', fee: '1' }),
      () => next.mill.deleteBillingPlan('basic'),
    ])
      await expect(change()).rejects.toMatchObject({ code: 'INVALID_STATE' });

    next.setTime('2030-01-20T00:00Z');
    await next.run('a', 1);
    expect(await next.mill.getStatement('2030-01')).toEqual(closed);
    expect((await next.mill.getStatements()).map(({ period, usage }) => [period, usage.instances])).toEqual([
      ['2030-02', '3'],
      ['2030-01', '11'],
    ]);
    await expect(next.mill.getStatement('2030-03')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });

  it('draws credits once each, the soonest to expire first, and carries the rest on', async () => {
    const { mill, subscribe, run, setTime } = await billedNode();
    await subscribe([perInstance('1')]);
    const paid = { reference: 'paid', amount: '10' };
    const grants = await Promise.all([
      mill.grantCredit(paid),
      mill.grantCredit({ ...paid, amount: '10.00' }),
    ]);
    expect(grants).toEqual([{ isNew: true }, { isNew: false }]);
    await expect(mill.grantCredit({ ...paid, amount: '11' })).rejects.toMatchObject({
      code: 'ALREADY_EXISTS',
    });
    await mill.grantCredit({ reference: '=trial()', amount: '5', expiryDate: '2030-01-10' });
    await run('a', 3);
    setTime('2030-01-10T00:00Z');
    await run('a', 4);

    setTime('2030-02-02T00:00Z');
    await run('a', 8);
    expect(await mill.getStatement('2030-01')).toMatchObject({
      subtotal: '7.00',
      credits: [
        { reference: '=trial()', amount: '3.00' },
        { reference: 'paid', amount: '4.00' },
      ],
      total: '0.00',
    });
    expect(await mill.getStatement()).toMatchObject({ subtotal: '8.00', credited: '6.00', total: '2.00' });
    await mill.grantCredit({ reference: 'more', amount: '9' });
    setTime('2030-02-03T00:00Z');
    expect(await mill.getBillingAccount()).toMatchObject({ creditBalance: '7.00', spent: '8.00' });
    await mill.revokeCredit('more');
    const { credits, creditBalance } = await mill.getBillingAccount();
    expect([creditBalance, ...credits.map(({ state, remaining }) => `${state} ${remaining}`)]).toEqual([
      '0.00',
      'EXPIRED 2.00',
      'USED 0.00',
      'REVOKED 7.00',
    ]);
    expect(await mill.getStatement()).toMatchObject({ total: '0.00' });

    const rows = parse(await mill.getStatementCsv('2030-01'), { columns: true });
    expect(rows.slice(-3).map(({ kind, name, amount }) => [kind, name, amount])).toEqual([
      ['credit', "'=trial()", '-3.00'],
      ['credit', 'paid', '-4.00'],
      ['total', '', '0.00'],
    ]);
    const { items } = await mill.searchAudit({ filter: { action: 'credit.grant' } });
    expect(items).toHaveLength(3);
  });

  it('holds the costs that another feature supplies', async () => {
    const { services, subscribe } = await billedNode();
    await subscribe([]);
    const cost = {
      time: Date.parse('2030-01-01T00:05Z'),
      name: 'machines',
      processId: null,
      amount: '0.125',
    };
    const billing = new Billing({ ...services.billing.parts, costSources: [async () => [cost]] });
    expect(
      await billing.statement({ username: 'test', tenant: '<default>' }, undefined, 'current'),
    ).toMatchObject({
      lines: [{ kind: 'other', name: 'machines', amount: '0.13' }],
      total: '0.13',
    });
  });
});

it("reports follow the tenant's days, and add up to the statement", async () => {
  const { mill, subscribe, run, setTime, store } = await billedNode({ at: '2030-03-29T23:00Z' });
  await mill.updateBillingAccount({ timeZone: 'Europe/Berlin' });
  const storage = { meter: 'storage', kind: 'perUnit', unitPrice: '90000000' };
  await subscribe([perInstance('0.333'), storage], { fee: '19.99' });
  await run('a', 2);
  setTime('2030-03-31T21:59Z');
  await run('b', 3);
  setTime('2030-03-31T22:00Z');
  await run('b', 1);

  const days = await mill.getUsageReport({ from: '2030-03-29' });
  expect(days.rows.map(({ startDate, instances }) => [startDate.slice(5, 13), instances])).toEqual([
    ['03-28T23', 0],
    ['03-29T23', 2],
    ['03-30T23', 3],
    ['03-31T22', 1],
  ]);
  const stored = await store.reads.selectFrom('usage').select('bytes').execute();
  expect(days.rows.at(-1).storedBytes).toBe(stored.reduce((total, { bytes }) => total + bytes, 0));

  const { subtotal, lines } = await mill.getStatement('2030-03');
  expect(lines.filter(({ amount }) => amount !== '0.00').map(({ meter }) => meter)).toEqual([
    null,
    'instances',
    'instances',
    'storage',
  ]);
  const march = { from: '2030-03-30', to: '2030-04-01' };
  const hours = await mill.getUsageReport({ ...march, interval: 'hour' });
  expect([hours.rows.length, hours.total]).toEqual([47, subtotal]);
  const { rows } = await mill.getUsageReport({ ...march, interval: 'month', byProcess: true });
  expect(rows.map(({ processId, cost }) => [processId, cents(cost)])).toEqual(
    [null, 'a', 'b'].map((id) => [
      id,
      sum(lines.filter(({ processId }) => processId === id).map(({ amount }) => amount)),
    ]),
  );
  const csv = parse(await mill.getUsageReportCsv({ ...march, processId: 'b' }), { columns: true });
  expect(csv).toMatchObject([
    { instances: '0' },
    { processId: 'b', instances: '3', cost: '1.00', currency: 'EUR' },
  ]);
  await expect(mill.getUsageReport({ from: '2028-03-01' })).rejects.toThrow('at most 24 months');
  await expect(mill.getUsageReport({ from: '2030-03-02', to: '2030-03-01' })).rejects.toThrow('before');
});

it('the calculator compares plans, and agrees with the statement of the load that it priced', async () => {
  const { mill, subscribe, run, setTime } = await billedNode({ at: '2030-01-31T02:00Z' });
  const night = perInstance('0.05', { when: { from: '22:00', to: '06:00' } });
  await subscribe([perInstance('0.10'), night, { meter: 'tasks', kind: 'perUnit', unitPrice: '0.01' }], {
    fee: '2',
  });
  await mill.saveBillingPlan('large', { policy: 'list', fee: '50', included: { instances: 5000 } });
  await mill.deploy([tasks('work', 'x', 'y')]);
  for (const type of ['x', 'y']) mill.work(type, () => ({}));
  await run('work', 3);
  const totals = async (load) =>
    (await mill.estimateCost({ loads: [load] })).plans.map(({ plan, total }) => `${plan} ${total}`);

  expect(await totals({ instances: 28 * 96 })).toEqual(['large 50.00', 'basic 226.00']);
  const office = {
    instances: 1000,
    tasksPerInstance: 1.5,
    when: { days: ['mon'], from: '09:00', to: '17:00' },
  };
  expect(await totals(office)).toEqual(['large 65.00', 'basic 117.00']);
  const measured = { processId: 'work', isMeasured: true, instances: 20 };
  expect(await totals(measured)).toEqual(['basic 3.40', 'large 50.40']);
  await expect(totals({ ...measured, processId: 'a' })).rejects.toThrow("No instance of 'a' started");

  setTime('2030-02-07T02:00Z');
  await run('work', 20);
  setTime('2030-03-01T00:00Z');
  expect(await mill.getStatement('2030-02')).toMatchObject({ total: '3.40' });
});
