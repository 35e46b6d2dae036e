import { describe, expect, test } from 'vitest';
import { defineProcess } from '../../src/builder/index.js';
import { AGENT_LIMITS } from '../../src/connectors/index.js';
import { json, remote } from '../outbound/remote.js';
import { eventually } from '../support/node.js';
import { sharedNode, taskModel } from './outside.js';

const node = sharedNode();
const object = (properties, required = []) => ({
  type: 'object',
  properties: Object.fromEntries(Object.entries(properties).map(([name, type]) => [name, { type }])),
  required,
});
const RATE = {
  name: 'rate',
  http: { method: 'GET', path: '/rates/{currency}' },
  input: object({ currency: 'string', day: 'string', size: 'integer' }, ['currency']),
  output: object({ rate: 'number' }, ['rate']),
};
const agentOf = (name, more = {}) => ({ name, address: 'http://unused.test', operations: [RATE], ...more });
const calling = (agent, task = {}, id = undefined) =>
  taskModel('tidemill:agent', { ...task, headers: { agent, operation: 'rate', ...task.headers } }, id);

describe('an agent', () => {
  test('is saved, changed by revision and deleted, within its tenant', async () => {
    const mill = node.client('saving');
    const saved = await mill.saveAgent(
      agentOf('a', { authentication: { type: 'bearer', token: '{{secrets.T}}' } }),
    );
    expect(await mill.saveAgent(saved)).toEqual(saved);
    await mill.updateAgent('a', { description: 'Rates' });
    await expect(mill.saveAgent({ ...saved, timeoutMs: 5 })).rejects.toThrow(/is at revision 2/);
    expect(await mill.getAgents()).toMatchObject([
      { name: 'a', description: 'Rates', operationCount: 1, secrets: ['T'] },
    ]);
    await expect(node.mill.getAgent('a')).rejects.toMatchObject({ code: 'NOT_FOUND' });
    expect([await node.mill.deleteAgent('a'), await mill.deleteAgent('a'), await mill.getAgents()]).toEqual([
      false,
      true,
      [],
    ]);
    expect((await mill.searchAudit()).items.map(({ action }) => action).sort()).toEqual([
      'delete-agent',
      'save-agent',
      'save-agent',
    ]);
  });

  const withInput = (input) => ({ operations: [{ ...RATE, input }] });
  test.each([
    [{ authentication: { type: 'bearer', token: 'plain' } }, /must refer to a secret/],
    [{ headers: { 'X-Api-Key': 'plain' } }, /must refer to a secret/],
    [{ address: 'http://u:p@a.test' }, /no credentials/],
    [{ address: 'a.test' }, /not an http/],
    [{ operations: [RATE, RATE] }, /Two operations/],
    [{ operations: [{ name: 'x' }] }, /either http or soap/],
    [{ accessKeys: [{ name: 'k', operations: ['none'] }] }, /no operation of the agent/],
    [withInput({ type: 'text' }), /input schema of 'rate' cannot be used/],
    [withInput({ type: 'string' }), /must be of an object/],
    [withInput({ properties: { a: { $ref: 'other.json' } } }), /leads to nothing/],
    [withInput({ description: 'a'.repeat(AGENT_LIMITS.schemaBytesMax) }), /larger than/],
  ])('is refused with a reason (%#)', async (more, expected) => {
    await expect(node.mill.saveAgent(agentOf('bad', more))).rejects.toThrow(expected);
  });

  test('is called by the processes that a key names, with only its own inputs', async () => {
    const { mill } = node;
    const { url, requests } = await remote((_, response) => json(response, { rate: 1.5, extra: 1 }));
    await mill.setSecret('FX', 'fx-token');
    await mill.saveAgent(
      agentOf('fx', { address: url, authentication: { type: 'bearer', token: '{{secrets.FX}}' } }),
    );
    const model = calling('fx', { inputs: { step: '=2', size: '=step' } }, 'pay');
    const variables = { currency: '{{secrets.FX}}', day: 'private' };
    for (const key of [{ processes: ['other'] }, { processes: ['pay'], operations: [] }]) {
      await mill.updateAgent('fx', { accessKeys: [{ name: 'k', ...key }] });
      expect((await node.incident(model, variables)).message).toMatch(/No access key .* the process 'pay'/);
    }
    await mill.updateAgent('fx', { accessKeys: [{ name: 'k', processes: ['pay'], operations: ['rate'] }] });
    expect(await node.run(model, variables)).toEqual({ ...variables, rate: 1.5 });
    expect((await node.incident(model, { currency: 7 })).message).toMatch(/currency must be string/);
    expect((await node.incident(calling('none'))).message).toMatch(/no tool agent 'none'/);
    expect(requests).toMatchObject([
      { url: '/rates/%7B%7Bsecrets.FX%7D%7D?size=2', headers: { authorization: 'Bearer fx-token' } },
    ]);
  });

  test('is tested by those whom a key names', async () => {
    const { directory, connectors } = node.services;
    const tenant = '<default>';
    const { url } = await remote((_, response) => json(response, { rate: 1 }));
    await directory.ensureMember({ tenant, username: 'test' }, tenant, {
      username: 'bo',
      roles: ['operator'],
    });
    await node.mill.saveAgent(
      agentOf('tested', {
        address: url,
        accessKeys: [{ name: 'k', users: ['al'], roles: ['operator'], processes: ['*'] }],
      }),
    );
    const request = {
      name: 'tested',
      operation: 'rate',
      input: { currency: 'EUR' },
      idempotencyKey: 'k',
      isManager: false,
    };
    const by = (username) =>
      connectors.test({ tenant, username }, request).then(
        ({ isOk }) => isOk,
        ({ code }) => code,
      );
    expect([await by('al'), await by('bo'), await by('cy')]).toEqual([true, true, 'FORBIDDEN']);
  });

  test('whose schema would take for ever to check is stopped', async () => {
    const link = (index) => ({ $ref: `#/$defs/d${index}` });
    const $defs = Object.fromEntries(
      Array.from({ length: 50 }, (_, index) => [`d${index}`, { allOf: [link(index + 1), link(index + 1)] }]),
    );
    const input = { properties: { currency: link(0) }, $defs: { ...$defs, d50: { type: 'string' } } };
    await node.mill.saveAgent(agentOf('slow', { address: (await remote()).url, ...withInput(input) }));
    expect((await node.mill.testAgent('slow', 'rate', { currency: 'a' })).error.message).toMatch(
      /could not be checked/,
    );
  });
});

describe('schemas in the check', () => {
  const found = ({ problems }) =>
    problems.map(({ severity, code, message }) => `${severity} ${code}: ${message}`);

  test("a worker's are listed, and show missing inputs, wrong types and what a job sets", async () => {
    const mill = node.client('checking');
    const model = (variables, inputs) =>
      defineProcess('p', { variables })
        .start()
        .serviceTask('a', { type: 'price', inputs })
        .scriptTask('b', { expression: '=cost', resultVariable: 'total' })
        .end()
        .build();
    const check = async (...parts) => found((await mill.check([model(...parts)]))[0]);
    expect(await check(undefined, { size: '=1' })).toEqual([expect.stringMatching(/unset-variable.*'cost'/)]);

    const schema = { input: object({ size: 'integer' }, ['size']), output: object({ cost: 'number' }) };
    mill.work('price', () => ({}), { schema });
    expect(await check(undefined, { size: '=1' })).toEqual([]);
    expect(await mill.getJobTypes()).toMatchObject([{ type: 'price', ...schema, workerCount: 1 }]);
    expect(await node.mill.getJobTypes()).toEqual([]);
    expect(await check()).toEqual([
      "warning missing-input: Nothing in the model maps, declares or sets 'size', which the job type 'price' needs",
    ]);
    expect(await check(undefined, { size: '1' })).toEqual([
      "error type-mismatch: The input 'size' is of type string, but the job type 'price' takes number",
    ]);
    expect(await check({ size: 'integer', cost: 'boolean' })).toEqual([
      "error type-mismatch: 'cost' is declared as boolean, but the job type 'price' gives number",
    ]);

    const draft = await mill.createDraft(model({ size: 'string' }));
    await expect(mill.releaseDraft(draft)).rejects.toMatchObject({ code: 'INVALID_STATE' });
    expect(await mill.deleteJobType('price')).toBe(true);
    await mill.releaseDraft(draft);

    mill.work('bad', () => ({}), { schema: { input: { type: 'text' } } });
    await eventually(() =>
      expect(node.logger.lines.map(({ message }) => message)).toContain(
        "A worker's schema was not published",
      ),
    );
  });

  test("an agent's show what keeps a task from calling it, and types that pass between jobs", async () => {
    const mill = node.client('agents');
    const check = async (model) => found((await mill.check([model]))[0]);
    const model = calling('fx', { inputs: { currency: 'EUR' } });
    expect(await check(model)).toEqual(["warning agent-unusable: There is no tool agent 'fx'"]);
    await mill.saveAgent(agentOf('fx'));
    expect(await check(model)).toEqual([expect.stringMatching(/agent-unusable: No access key/)]);
    await mill.updateAgent('fx', { accessKeys: [{ name: 'k', processes: ['*'] }] });
    expect(await check(model)).toEqual([]);

    const task = (currency, more = {}) => ({
      type: 'tidemill:agent',
      inputs: { currency },
      headers: { agent: 'fx', operation: 'rate', ...more },
    });
    const chain = (first) =>
      defineProcess('p').start().serviceTask('a', first).serviceTask('b', task('=rate')).end().build();
    expect(await check(chain(task('EUR')))).toEqual([
      expect.stringMatching(/^warning type-mismatch: The input 'currency' is of type number/),
    ]);
    expect(await check(chain(task('EUR', { resultExpression: '={rate: string(rate)}' })))).toEqual([]);
  });
});
