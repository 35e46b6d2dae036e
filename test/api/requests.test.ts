import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { LIMITS } from '../../src/protocol/index.js';
import { Search } from '../../src/search/index.js';
import { chain, end, flow, model, parallel, start, task, tasks, timer } from '../support/bpmn.js';
import {
  basic,
  formOf,
  PASSWORD,
  recordingLogger,
  startTestServer,
  type TestServer,
} from '../support/server.js';

const STARTS = '/v2/process-instances';
const logger = recordingLogger();
let api: TestServer;

beforeAll(async () => {
  api = await startTestServer({ logger });
  await api.deploy(tasks('instant'), tasks('waiting', 'never'), tasks('one', 'step'));
});
afterAll(() => api.server.close());

async function expectProblem(answer: ReturnType<TestServer['call']>, status: number, detail: string) {
  const { headers, body } = await answer;
  expect(body).toMatchObject({
    type: 'about:blank',
    title: expect.any(String),
    status,
    detail: expect.stringContaining(detail),
    instance: expect.stringMatching(/^\//),
  });
  expect(headers.get('content-type')).toBe('application/problem+json');
  return body;
}

describe('values', () => {
  const VARIABLES =
    '{"long":9007199254740993,"exact":0.1234567890123456789012345,"__proto__":{"constructor":1}}';

  test('keep every digit and name through a start, a job and a search', async () => {
    const awaited = api.call(
      'POST',
      STARTS,
      `{"processDefinitionId":"one","awaitCompletion":true,"variables":${VARIABLES}}`,
    );
    const activated = await api.call('POST', '/v2/jobs/activation', {
      type: 'step',
      timeout: 9000,
      maxJobsToActivate: 1,
    });
    expect(activated.text).toContain(`"variables":${VARIABLES}`);
    const [{ jobKey, processInstanceKey }] = activated.body.jobs;
    await api.ok('POST', `/v2/jobs/${jobKey}/completion`, '{"variables":{"more":-9007199254740995}}');
    expect((await awaited).text).toContain(`${VARIABLES.slice(0, -1)},"more":-9007199254740995}`);
    const { items } = await api.ok('POST', '/v2/variables/search', {
      filter: { processInstanceKey, name: 'long' },
    });
    expect(items).toMatchObject([{ value: '9007199254740993' }]);
  });

  test('are cut in a search unless it asks for the whole', async () => {
    const long = '😀'.repeat(5000);
    const filter = { processInstanceKey: await api.start('instant', { variables: { long: `a${long}` } }) };
    const [cut] = (await api.ok('POST', '/v2/variables/search', { filter })).items;
    expect([cut.isTruncated, cut.value.length, cut.value.isWellFormed()]).toEqual([true, 8190, true]);
    const [whole] = (await api.ok('POST', '/v2/variables/search?truncateValues=false', { filter })).items;
    expect(whole).toMatchObject({ isTruncated: false, value: `"a${long}"` });
    expect((await api.ok('GET', `/v2/variables/${cut.variableKey}`)).value).toBe(whole.value);
  });
});

describe('a start', () => {
  test('with a used idempotency key gives the first instance', async () => {
    const headers = { 'idempotency-key': 'once' };
    const first = await api.call(
      'POST',
      STARTS,
      { processDefinitionId: 'instant', tags: ['a'] },
      { headers },
    );
    const again = await api.call(
      'POST',
      STARTS,
      { processDefinitionId: 'instant', businessId: 'b' },
      { headers },
    );
    expect(again.body).toEqual(first.body);
    expect([first, again].map((answer) => answer.headers.get('idempotent-replayed'))).toEqual([null, 'true']);
  });

  test('picks a version', async () => {
    await api.deploy(tasks('versioned', 'a'));
    await api.deploy(tasks('versioned', 'b'));
    const versionOf = async (processDefinitionVersion: number) =>
      (await api.ok('POST', STARTS, { processDefinitionId: 'versioned', processDefinitionVersion }))
        .processDefinitionVersion;
    expect([await versionOf(1), await versionOf(-1)]).toEqual([1, 2]);
  });

  test('that waits too long is a 504 that names its instance', async () => {
    const body = { processDefinitionId: 'waiting', awaitCompletion: true, requestTimeout: 20 };
    const { processInstanceKey } = await expectProblem(api.call('POST', STARTS, body), 504, 'within 20 ms');
    expect((await api.ok('GET', `${STARTS}/${processInstanceKey}`)).state).toBe('ACTIVE');
  });

  test.each([
    [{}, 400, 'either processDefinitionId or processDefinitionKey'],
    [{ processDefinitionId: 'one', processDefinitionKey: '1' }, 400, 'either processDefinitionId'],
    [{ processDefinitionId: 'absent' }, 404, "No process 'absent' is deployed"],
    [{ processDefinitionId: 'one', processDefinitionVersion: 9 }, 404, 'in version 9'],
    [{ processDefinitionKey: '9'.repeat(25) }, 404, 'No process with the key'],
    [{ processDefinitionKey: 12 }, 400, 'processDefinitionKey: expected a key'],
    [
      { processDefinitionId: 'one', startInstructions: [{ elementId: 'end' }] },
      400,
      'startInstructions: not supported',
    ],
    [{ processDefinitionId: 'one', varaibles: {} }, 400, 'varaibles is unknown'],
    [{ processDefinitionId: 'one', variables: [1] }, 400, 'must be an object'],
    [{ processDefinitionId: 'one', tags: ['1 2'] }, 400, 'tags.0: expected a letter'],
    [{ processDefinitionId: 'one', tenantId: 'other' }, 403, "The tenant 'other'"],
    ['{"processDefinitionId":', 400, 'Not valid JSON'],
    ['[]', 400, 'expected object'],
    [new Uint8Array([34, 255, 34]), 400, 'UTF-8'],
  ])('of %j is refused', (body, status, detail) =>
    expectProblem(api.call('POST', STARTS, body), status, detail),
  );
});

describe('jobs', () => {
  test('are not waited for when the time-out is negative', async () => {
    expect(await api.activate('none', { requestTimeout: -1 })).toEqual([]);
  });

  test('are not leased to a worker that has hung up', async () => {
    await api.deploy(tasks('tardy', 'late'));
    const workers = async () => /^tidemill_workers (\d+)/m.exec((await api.call('GET', '/metrics')).text)[1];
    const hangUp = new AbortController();
    const body = { type: 'late', timeout: 60_000, maxJobsToActivate: 1, requestTimeout: 50_000 };
    const poll = api
      .call('POST', '/v2/jobs/activation', body, { signal: hangUp.signal })
      .catch(() => undefined);
    await expect.poll(workers, { timeout: 10_000 }).toBe('1');
    hangUp.abort();
    await poll;
    await expect.poll(workers, { timeout: 10_000 }).toBe('0');
    await api.start('tardy', { variables: { a: 1, b: 2 } });
    const [job] = await api.activate('late', { fetchVariable: ['b'] });
    expect(job.variables).toEqual({ b: 2 });
  });

  test('refuse what their state does not allow', async () => {
    await api.deploy(tasks('sticky', 'stuck'));
    await api.start('sticky');
    const [{ jobKey }] = await api.activate('stuck');
    await api.ok('POST', `/v2/jobs/${jobKey}/failure`, '');
    await expectProblem(api.call('POST', `/v2/jobs/${jobKey}/completion`), 409, 'it has an incident');
  });
});

test.each([
  ['POST', '/v2/jobs/activation', { timeout: 1, maxJobsToActivate: 1 }, 400, 'type is required'],
  [
    'POST',
    '/v2/jobs/activation',
    { type: 't', timeout: 1, maxJobsToActivate: 1, tenantIds: ['x'] },
    403,
    "'x'",
  ],
  [
    'POST',
    '/v2/jobs/1000/completion',
    { result: { refused: true } },
    400,
    'result.refused is unknown or not supported',
  ],
  ['POST', '/v2/jobs/1000/completion', {}, 404, '1000'],
  ['PATCH', '/v2/jobs/1000', { changeset: {} }, 400, 'neither'],
  ['PUT', '/v2/element-instances/1000/variables', {}, 400, 'variables'],
  ['GET', '/v2/incidents/abc', undefined, 400, 'key: expected a key'],
  ['GET', '/v2/incidents/-1', undefined, 404, 'no incident'],
  ['GET', '/v2/incidents/%zz', undefined, 400, 'not a valid url'],
  ['POST', `${STARTS}/1000/incidents/search`, {}, 404, 'no process instance'],
  ['POST', `${STARTS}/search`, { filter: { tenantId: { $eq: 'x' } } }, 403, "'x'"],
  ['GET', '/v2/nothing?secret=1', undefined, 404, 'no route GET /v2/nothing'],
  ['GET', '/api/socket', undefined, 400, 'WebSocket'],
  ['POST', '/v2/deployments', {}, 400, 'multipart'],
])('%s %s with %j is refused', (method, path, body, status, detail) =>
  expectProblem(api.call(method, path, body), status, detail),
);

describe('an upload', () => {
  const upload = (form: FormData) => api.call('POST', '/v2/deployments', form);

  test('is refused with its reason', async () => {
    await expectProblem(upload(formOf({ name: 'a.bpmn', content: 'hello' })), 400, 'a.bpmn: not a BPMN');
    const ofOtherTenant = formOf(tasks('foreign'));
    ofOtherTenant.append('tenantId', 'other');
    await expectProblem(upload(ofOtherTenant), 403, "'other'");
    const misnamed = new FormData();
    misnamed.append('file', new Blob(['x']), 'a.bpmn');
    await expectProblem(upload(misnamed), 400, "The part 'file'");
    const headers = { 'content-type': 'multipart/form-data; boundary=b' };
    const cutShort = '--b\r\nContent-Disposition: form-data; name="resources"; filename="a.bpmn"\r\n\r\n<';
    await expectProblem(api.call('POST', '/v2/deployments', cutShort, { headers }), 400, 'multipart');
  });

  test('has limits', async () => {
    const large = { name: 'large.bpmn', content: ' '.repeat(LIMITS.modelBytesMax + 1) };
    await expectProblem(upload(formOf(large)), 413, 'large.bpmn');
    const many = Array.from({ length: LIMITS.filesPerDeploymentMax + 2 }, (_, index) => tasks(`p${index}`));
    await expectProblem(upload(formOf(...many)), 400, 'at most 100 files');
  });

  test('may leave out the type of its files', async () => {
    const part = `Content-Disposition: form-data; name="resources"; filename="café.bpmn"\r\n\r\n${tasks('bare').content}`;
    const headers = { 'content-type': 'multipart/form-data; boundary=b' };
    const { deployments } = await api.ok('POST', '/v2/deployments', `--b\r\n${part}\r\n--b--\r\n`, {
      headers,
    });
    expect(deployments).toMatchObject([{ processDefinition: { resourceName: 'café.bpmn' }, form: null }]);
  });
});

describe('HTTP', () => {
  async function post(headers: object, body: string) {
    const authorization = basic('admin', PASSWORD);
    const sent = request(api.url + STARTS, {
      method: 'POST',
      agent: false,
      headers: { authorization, 'content-type': 'application/json', ...headers },
    });
    sent.write(body);
    const answered = once(sent, 'response');
    if (!('content-length' in headers)) sent.end();
    const [response] = await answered;
    return { status: response.statusCode, body: JSON.parse(await text(response)) };
  }

  test('goes on when a client offers HTTP/2', async () => {
    const headers = { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': '' };
    expect((await post(headers, '{"processDefinitionId":"instant"}')).status).toBe(200);
  });

  test('refuses a body that is too large or of another type', async () => {
    const tooLarge = await post({ 'content-length': LIMITS.requestBytesMax + 1 }, '{');
    expect(tooLarge.body).toMatchObject({ status: 413, title: 'PAYLOAD_TOO_LARGE' });
    expect((await post({ 'content-type': 'text/plain' }, '{}')).body).toMatchObject({ status: 415 });
  });

  test('answers nonsense with a problem', async () => {
    const socket = connect(Number(new URL(api.url).port), '127.0.0.1');
    socket.write('nonsense\r\n\r\n');
    expect(await text(socket)).toMatch(/^HTTP\/1.1 400 [^]*application\/problem\+json/);
  });
});

test('a fault of the server is logged and not shown', async () => {
  const history = vi.spyOn(Search.prototype, 'history').mockRejectedValueOnce(new Error('inner detail'));
  const answer = api.call('GET', '/api/process-instances/1000/history');
  expect(JSON.stringify(await expectProblem(answer, 500, 'log'))).not.toContain('inner detail');
  history.mockRestore();
  expect(logger.lines.filter(({ level }) => level === 'error')).toMatchObject([
    { fields: { reason: 'inner detail' } },
  ]);
});

test('the history names elements, flows, workers and values', async () => {
  const branches = [
    chain(start(), parallel('fork'), task('told'), parallel('join'), end()),
    flow('fork', 'pause'),
  ];
  await api.deploy(model('story', branches, chain(timer('pause', 'PT0S'), 'join')));
  const key = await api.start('story', { variables: { a: 1 } });
  const [{ jobKey }] = await api.activate('told', { worker: 'teller' });
  await api.ok('POST', `/v2/jobs/${jobKey}/completion`, { variables: { b: 2 } });
  await expect
    .poll(async () => (await api.ok('GET', `${STARTS}/${key}`)).state, { timeout: 10_000 })
    .toBe('COMPLETED');
  const { items } = await api.ok('GET', `/api/process-instances/${key}/history`);
  const detailsOf = (type: string) =>
    items.filter((entry) => entry.type === type).map(({ details }) => details);
  expect(items[0]).toMatchObject({ type: 'InstanceStarted', key, elementId: 'story' });
  expect(items.find(({ type }) => type === 'JobLeased')).toMatchObject({
    key: jobKey,
    elementId: 'told',
    details: { worker: 'teller', attempt: 1 },
  });
  expect(detailsOf('VariablesSet')).toEqual([{ variables: { a: 1 } }, { variables: { b: 2 } }]);
  expect(detailsOf('JoinReached')).toContainEqual({ gatewayId: 'join', flowId: 'told-join' });
  expect(detailsOf('ElementActivated')).toContainEqual({
    elementType: 'SERVICE_TASK',
    scopeKey: key,
    flowId: 'fork-told',
  });
  expect(detailsOf('TimePassed')).toEqual([]);
  await expectProblem(
    api.call('GET', `/api/process-instances/${jobKey}/history`),
    404,
    'no process instance',
  );
});

test('metrics follow the counters', async () => {
  const started = async () =>
    Number(/^tidemill_instances_started_total (\d+)/m.exec((await api.call('GET', '/metrics')).text)[1]);
  const before = await started();
  await api.start('instant');
  expect(await started()).toBe(before + 1);
});

test('the OpenAPI document describes bodies and answers, with no dangling reference', async () => {
  const { body, text: written } = await api.call('GET', '/api/openapi.json');
  const schemaOf = (part) => Object.values(part.content)[0].schema;
  const search = body.paths['/v2/jobs/search'].post;
  expect(schemaOf(search.requestBody).properties.filter).toBeDefined();
  expect(schemaOf(search.responses[200]).properties.items.items.required).toContain('jobKey');
  expect(Object.keys(search.responses.default.content)).toEqual(['application/problem+json']);
  expect(Object.keys(body.paths['/v2/deployments'].post.requestBody.content)).toEqual([
    'multipart/form-data',
  ]);
  expect(body.paths['/v2/status'].get.security).toEqual([]);
  expect(written).not.toContain('"$ref"');
});
