import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { handlersOf } from '../../src/cli/handler-module.js';
import { Sandbox } from '../cli/command.js';
import { json, remote } from '../outbound/remote.js';
import { PASSWORD, startTestServer } from '../support/server.js';
import { envelope, fixture, HTTP, OUTSIDE, taskModel, xml } from './outside.js';

async function serve() {
  const server = await startTestServer(OUTSIDE);
  onTestFinished(() => server.server.close());
  return server;
}

const doubling = () => remote(xml(envelope('<DoubleResponse><count>42</count></DoubleResponse>')));

test('HTTP, SOAP and an imported agent are called through a real server', async () => {
  const { ok, deploy } = await serve();
  const run = async (model) => {
    await deploy(model);
    return (
      await ok('POST', '/v2/process-instances', { processDefinitionId: model.id, awaitCompletion: true })
    ).variables;
  };
  await ok('PUT', '/api/secrets/TOKEN', { value: 'real-token' });
  const rest = await remote(({ headers }, response) =>
    json(response, { isKnown: headers.authorization === 'Bearer real-token' }),
  );
  const inputs = {
    url: rest.url,
    'authentication.type': 'bearer',
    'authentication.token': '{{secrets.TOKEN}}',
  };
  expect(await run(taskModel(HTTP, { inputs, headers: { resultExpression: '=body' } }))).toEqual({
    isKnown: true,
  });

  const { url } = await doubling();
  const direct = {
    inputs: { serviceUrl: url, 'body.type': 'json', 'body.json': '={Double: {count: 21}}' },
    headers: { resultExpression: '={count: number(response.Envelope.Body.DoubleResponse.count)}' },
  };
  expect(await run(taskModel('io.camunda:soap:1', direct))).toEqual({ count: 42 });

  const document = readFileSync(fixture('freight.wsdl'), 'utf8');
  await ok('POST', '/api/agents/freight/import', {
    document,
    address: url,
    accessKeys: [{ name: 'all', processes: ['*'] }],
  });
  const task = {
    inputs: { count: '=21' },
    outputs: { doubled: '=count' },
    headers: { agent: 'freight', operation: 'Double' },
  };
  expect(await run(taskModel('tidemill:agent', task))).toEqual({ doubled: 42 });
  expect(JSON.stringify(await ok('GET', '/api/secrets'))).not.toContain('real-token');
});

test('the commands set a secret, and import, open and test an agent', async () => {
  const { url, ok } = await serve();
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.close());
  Object.assign(sandbox.env, { TIDEMILL_URL: url, TIDEMILL_PASSWORD: PASSWORD });
  const service = await doubling();
  const setting = sandbox.launch(['secrets', 'set', 'KEY', '--hosts', 'service.test']);
  setting.stdin.end('piped value\r\n');
  const imported = await sandbox.run([
    'agents',
    'import',
    'freight',
    fixture('freight.wsdl'),
    '--address',
    service.url,
  ]);
  expect(imported.stdout).toMatch(/Quote +SOAP 1.1 +speed, parcel[^]*2 added/);
  expect((await setting.ended).stdout).toBe('Set {{secrets.KEY}}, for service.test\n');
  await ok('PATCH', '/api/agents/freight', { headers: { 'X-Key': '{{secrets.KEY}}' } });

  const [granted, tested] = await Promise.all([
    sandbox.run(['agents', 'grant', 'freight', 'billing', '--processes', 'a,b']),
    sandbox.run(['agents', 'test', 'freight', 'Double', '--variables', '{"count": 21}', '--json']),
  ]);
  expect(granted.stdout).toMatch(/billing +all +a, b/);
  expect(JSON.parse(tested.stdout)).toMatchObject({ isOk: true, output: { count: 42 } });
  expect(service.requests[0].headers['x-key']).toBe('piped value');
});

test("a worker's module gives schemas in either form", () => {
  const schema = { input: { type: 'object' } };
  const { handlers } = handlersOf({
    handlers: { a: Object.assign(() => {}, { schema }), b: { handler: () => {}, schema } },
  });
  expect(handlers.map(({ options }) => options)).toEqual([{ schema }, { schema }]);
});
