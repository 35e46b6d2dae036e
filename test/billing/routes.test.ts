import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { BILLING_LIMITS } from '../../src/billing/index.js';
import { Sandbox } from '../cli/command.js';
import { eventually } from '../support/node.js';
import { PASSWORD, startTestServer } from '../support/server.js';
import { startMailServer } from '../support/smtp.js';
import { instant, perInstance } from './support.js';

const sandbox = new Sandbox();
let api;
let smtp;
const billing = (method, path, body = undefined) => api.call(method, `/api/billing/${path}`, body);
const ok = (method, path, body = undefined) => api.ok(method, `/api/billing/${path}`, body);
const prices = (rates, more = {}) => ({ currency: 'EUR', rates, ...more });

beforeAll(async () => {
  smtp = await startMailServer();
  api = await startTestServer({ clockControl: true, mail: { smtpUrl: smtp.url, from: 'mill@example.com' } });
  await api.ok('PUT', '/v2/clock', { timestamp: Date.parse('2030-01-01T12:00Z') });
  Object.assign(sandbox.env, { TIDEMILL_URL: api.url, TIDEMILL_PASSWORD: PASSWORD });
  await ok('POST', 'policies/list/versions', prices([perInstance('2')]));
  await ok('POST', 'policies/dollars/versions', prices([], { currency: 'USD' }));
  await ok('PUT', 'plans/basic', { policy: 'list' });
  await ok('PUT', 'plans/abroad', { policy: 'dollars' });
  await ok('POST', 'assignments', { plan: 'basic' });
  await api.deploy(instant('a'));
  await api.start('a');
});
afterAll(async () => {
  await api.server.close();
  await smtp.close();
  await sandbox.close();
});

describe('over REST', () => {
  const tiered = (...tiers) => prices([{ meter: 'tasks', kind: 'volume', tiers }]);
  const publish = ['POST', 'policies/list/versions'];
  it.each([
    [...publish, prices([perInstance(0.1)]), 400, 'decimal text'],
    [...publish, prices([perInstance('-1')]), 400, 'decimal text'],
    [...publish, prices([perInstance('1e3')]), 400, 'decimal text'],
    [...publish, prices([], { currency: 'EURO' }), 400, 'ISO 4217'],
    [...publish, prices([], { currency: 'USD' }), 409, 'is in EUR'],
    [...publish, prices([], { timeZone: '+05:07' }), 400, 'time zone'],
    [...publish, prices([], { effectiveFrom: '2030-02-30' }), 400, 'expected a date'],
    [...publish, prices([], { effectiveFrom: '2030-02-01T10:07:00Z' }), 400, 'quarter of an hour'],
    [...publish, prices([perInstance('1'), perInstance('2', { when: {} })]), 400, 'same usage'],
    [...publish, prices([perInstance('1', { when: { from: '08:10' } })]), 400, 'quarter of an hour'],
    [...publish, prices(Array(BILLING_LIMITS.ratesMax + 1).fill(perInstance('1'))), 400, '100'],
    [...publish, tiered({ upTo: 5, unitPrice: '1' }), 400, 'except the last'],
    [
      ...publish,
      tiered({ upTo: 5, unitPrice: '1' }, { upTo: 5, unitPrice: '1' }, { unitPrice: '1' }),
      400,
      'above',
    ],
    ['PUT', 'plans/new', { policy: 'none' }, 404, 'no price policy'],
    ['PUT', 'plans/new', { policy: 'list', fee: '0.001' }, 400, '2 decimal places'],
    ['POST', 'assignments', { plan: 'abroad' }, 409, 'billed in EUR'],
    ['PUT', 'credits/x', { amount: '5', currency: 'USD' }, 409, 'billed in EUR'],
    ['PUT', 'credits/x', { amount: '0.00' }, 400, 'more than zero'],
    ['PUT', 'credits/x', { amount: '5', expiryDate: '2029-01-01' }, 400, 'future'],
    ['PUT', 'budgets/x', { amount: '5', currency: 'USD' }, 409, 'billed in EUR'],
    ['PUT', 'budgets/x', { amount: '5', emails: ['a@example.com\r\nBcc: b@example.com'] }, 400, 'email'],
    ['GET', 'statements/2030-13', undefined, 400, 'expected a month'],
    ['POST', 'estimates', { loads: [{ instances: 1 }], plans: ['none'] }, 404, 'no plan'],
  ])('%s %s is refused (%#)', async (method, path, body, status, text) => {
    const answer = await billing(method, path, body);
    expect([answer.status, answer.body.detail]).toEqual([status, expect.stringContaining(text)]);
  });

  it('a repeated change does nothing more, and a newer version replaces a scheduled one', async () => {
    const planned = prices([perInstance('9')], { effectiveFrom: '2030-02-10' });
    for (const body of [planned, planned, prices([perInstance('3')], { effectiveFrom: '2030-02-01T00:00Z' })])
      await ok(...publish, body);
    expect(await ok('GET', 'policies/list')).toMatchObject({
      versionInForce: 1,
      versions: [{}, {}, { version: 3 }],
    });
    const { plans } = await ok('POST', 'estimates', { loads: [{ instances: 100 }], plans: ['basic'] });
    expect(plans).toMatchObject([{ total: '300.00' }]);

    await ok('POST', 'assignments', { plan: 'basic' });
    expect((await ok('POST', 'assignments', { plan: null, effectiveFrom: '2030-06-01' })).items).toHaveLength(
      2,
    );
    expect((await ok('DELETE', 'assignments/2030-06-01')).items).toHaveLength(1);
    const { items } = await api.ok('POST', '/api/audit/search', { filter: { action: 'plan.assign' } });
    expect(items).toHaveLength(2);
    expect((await ok('GET', 'accounts')).items).toMatchObject([{ plan: 'basic', currency: 'EUR' }]);
  });

  it('reports come as JSON and as CSV', async () => {
    expect((await ok('GET', 'usage?byProcess=true&interval=hour')).rows).toMatchObject([
      { processId: 'a', cost: '2.00' },
    ]);
    const { headers, text } = await billing('GET', 'statements/current/csv');
    expect(headers.get('content-type')).toBe('text/csv; charset=utf-8');
    expect(text).toContain(
      '\r\n<default>,2030-01,true,usage,,instances,a,basic,list,1,1,,1,2,1,2.00,EUR\r\n',
    );
    expect((await billing('GET', 'usage/csv')).text).toMatch(/^tenantId,startDate,.*,2\.00,EUR\r\n$/s);
  });
});

it('the command line sets a budget, whose mail arrives, and prints a statement', async () => {
  const run = (words) => sandbox.run(['billing', ...words.split(' ')]);
  const [budget, statement, unreadable] = await Promise.all([
    run('set-budget cap --amount 2 --process a --refuse-at 100 --email owner@example.com --json'),
    run('statement'),
    run('publish list missing.json'),
  ]);
  expect(JSON.parse(budget.stdout)).toMatchObject({ spent: '2.00', isRefusingStarts: true });
  expect(statement.stdout).toMatch(
    /provisional\n.*\ninstances +usage +a +list v1 rate 1 +1 +2 +2\.00\n.*Total 2\.00 EUR\n$/s,
  );
  expect(unreadable).toMatchObject({ status: 2, stderr: expect.stringContaining('no such file') });
  await eventually(() =>
    expect(smtp.mails).toMatchObject([
      { to: ['owner@example.com'], subject: "The budget 'cap' has reached 100%" },
    ]),
  );
  expect((await api.call('POST', '/v2/process-instances', { processDefinitionId: 'a' })).status).toBe(403);
});
