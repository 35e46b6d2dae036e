import { describe, expect, test } from 'vitest';
import { defineProcess } from '../../src/builder/index.js';
import { retryAfterMsOf } from '../../src/connectors/http/status.js';
import { stringifyJson } from '../../src/protocol/index.js';
import { json, remote } from '../outbound/remote.js';
import { eventually } from '../support/node.js';
import { HTTP, sharedNode, taskModel } from './outside.js';

const node = sharedNode();
const http = (inputs, headers = {}, more = {}) =>
  taskModel(HTTP, { inputs, headers: { retryBackoff: 'PT0S', ...headers }, ...more });

async function sent(inputs, variables = {}) {
  const { url, requests } = await remote();
  await node.run(http({ url, ...inputs }), variables);
  return requests[0];
}

describe('requests', () => {
  test('carry the query, headers and JSON, and results are mapped with every digit', async () => {
    const { url, requests } = await remote((_, response) =>
      response.writeHead(201, { 'set-cookie': ['a=1', 'b=2'] }).end('{"id":12345678901234567890}'),
    );
    const inputs = {
      method: 'post',
      url: `${url}/a b?x=%2F`,
      queryParameters: '={q: "a&b", n: [1, 2], none: null}',
      headers: '={"X-Trace": 7}',
      body: '={price: 0.1 + 0.2, gone: null}',
      ignoreNullValues: '=true',
      groupSetCookieHeaders: 'true',
      readTimeoutInSeconds: '0',
    };
    const result = await node.run(
      http(inputs, { resultVariable: 'r', resultExpression: '={id: response.body.id, code: status}' }),
    );
    expect(requests).toMatchObject([
      {
        method: 'POST',
        url: '/a%20b?x=%2F&q=a%26b&n=1&n=2',
        body: '{"price":0.3}',
        headers: { 'x-trace': '7', 'content-type': 'application/json' },
      },
    ]);
    expect(result).toMatchObject({
      id: 12345678901234567890n,
      code: 201,
      r: { reason: 'Created', headers: { 'set-cookie': ['a=1', 'b=2'] } },
    });
  });

  test('encode forms and text, and send no body with GET', async () => {
    const post = (type, body) => sent({ method: 'POST', headers: `={"Content-Type": "${type}"}`, body });
    expect((await post('application/x-www-form-urlencoded', '={a: "é &", b: 2}')).body).toBe(
      'a=%C3%A9%20%26&b=2',
    );
    expect((await post('text/plain', 'as it is')).body).toBe('as it is');
    const { body, headers } = await post('multipart/form-data', '={a: "one", b: {c: 1}}');
    const form = await new Response(body, {
      headers: { 'content-type': headers['content-type'] },
    }).formData();
    expect([...form]).toEqual([
      ['a', 'one'],
      ['b', '{"c":1}'],
    ]);
    expect((await sent({}, { body: 'private' })).body).toBe('');
  });

  test.each([
    ['text/plain; charset=iso-8859-2', Buffer.from([0xb3]), 'ł'],
    ['application/json', '{broken', '{broken'],
    ['image/png', Buffer.from([0xff, 0]), new Uint8Array([0xff, 0])],
    ['application/json', '', null],
  ])('read an answer of %s', async (type, bytes, expected) => {
    const { url } = await remote((_, response) =>
      response.writeHead(200, { 'content-type': type }).end(bytes),
    );
    expect((await node.run(http({ url }, { resultVariable: 'r' }))).r.body).toEqual(expected);
  });

  test.each([
    ['{type: "basic", username: "a", password: "b"}', { headers: { authorization: 'Basic YTpi' } }],
    ['{type: "bearer", token: "t"}', { headers: { authorization: 'Bearer t' } }],
    ['{type: "apiKey", apiKeyLocation: "headers", name: "X-Key", value: "k"}', { headers: { 'x-key': 'k' } }],
    ['{type: "apiKey", apiKeyLocation: "query", name: "key", value: "k&"}', { url: '/?key=k%26' }],
  ])('authenticate by %s', async (authentication, expected) => {
    expect(await sent({ authentication: `=${authentication}` })).toMatchObject(expected);
  });

  test('share an OAuth token, hide it, and replace it when it is refused', async () => {
    const issuer = await remote((_, response, count) =>
      json(response, { access_token: `token-number-${count}`, expires_in: 3600 }),
    );
    const api = await remote((request, response, count) => json(response, request, count === 3 ? 401 : 200));
    const authentication = `={type: "oauth-client-credentials-flow", oauthTokenEndpoint: "${issuer.url}", clientId: "id",
      clientSecret: "s", scopes: "a b", audience: "", clientAuthentication: "credentialsBody"}`;
    const model = http({ url: api.url, authentication }, { resultVariable: 'r' }, { retries: 1 });
    for (let run = 0; run < 3; run++)
      expect((await node.run(model)).r.body.headers.authorization).toBe('Bearer ***');
    expect(issuer.requests.map(({ body }) => body)).toEqual(
      Array(2).fill('grant_type=client_credentials&scope=a%20b&client_id=id&client_secret=s'),
    );
    expect(api.requests.map(({ headers }) => headers.authorization.at(-1)).join('')).toBe('1112');
  });
});

describe('failures', () => {
  test('are retried under one idempotency key, unless the request is at fault', async () => {
    const flaky = await remote((_, response, count) => json(response, {}, count < 3 ? 503 : 200));
    await node.run(http({ url: flaky.url }));
    await node.run(http({ url: flaky.url }));
    const keys = flaky.requests.map(({ headers }) => headers['idempotency-key']);
    expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 0, 3]);

    const refusing = await remote((_, response) => json(response, {}, 400));
    expect((await node.incident(http({ url: refusing.url }))).message).toBe(
      'The service answered 400 Bad Request',
    );
    expect(refusing.requests).toHaveLength(1);
  });

  test.each([
    [{ 'retry-after': '120' }, 'PT1M', 120_000],
    [{ 'retry-after': '1' }, 'PT1M', 60_000],
    [{ 'retry-after': '99999999' }, 'PT0S', 86_400_000],
  ])('wait for %o or %s', async (headers, retryBackoff, backoffMs) => {
    const { url } = await remote((_, response) => json(response, {}, 429, headers));
    const model = http({ url }, { retryBackoff });
    await node.mill.deploy([model]);
    const { key } = await node.mill.start(model.id);
    await eventually(async () => {
      const { events } = await node.services.ownership.runtime.readHistory('<default>', key);
      expect(events.find(({ type }) => type === 'JobFailed')).toMatchObject({ retries: 2, backoffMs });
    });
    await node.mill.cancel(key);
  });

  test("read a date in Retry-After by the remote's clock", () => {
    const headers = { date: 'Wed, 21 Oct 2015 07:28:00 GMT', 'retry-after': 'Wed, 21 Oct 2015 07:29:00 GMT' };
    expect([retryAfterMsOf({ headers }), retryAfterMsOf({ headers: { 'retry-after': 'soon' } })]).toEqual([
      60_000,
      undefined,
    ]);
  });

  test('become BPMN errors, job errors or results by the error expression', async () => {
    const { url, requests } = await remote(({ url: path }, response) =>
      json(response, { why: 'gone', error: 1 }, Number(path.slice(1))),
    );
    const errorExpression = `=if error.code = "404" then bpmnError("MISSING", "m", error.variables.response.body)
      else if error.code = "400" then jobError("left " + string(job.retries), {}, job.retries - 2, @"PT0S")
      else if error.code = "500" then jobError("at once")
      else if error.code = "410" then ignoreError({why: "ignored"})
      else if status = 202 then bpmnError("MISSING", body.why)
      else if is defined(error) then bpmnError(error.code) else null`;
    const task = { type: HTTP, inputs: { url: `="${url}/" + string(status)` }, headers: { errorExpression } };
    const built = defineProcess('errors')
      .start()
      .serviceTask('call', task)
      .boundary('caught', { error: 'MISSING' }, (path) =>
        path.scriptTask('note', { expression: '=true', resultVariable: 'isCaught' }).end(),
      );
    const model = { id: 'errors', ...built.end().build() };
    expect(await node.run(model, { status: 404 })).toMatchObject({ isCaught: true, why: 'gone' });
    expect(await node.run(model, { status: 202 })).toEqual({ status: 202, isCaught: true });
    expect(await node.run(model, { status: 410 })).toEqual({ status: 410, why: 'ignored' });
    expect(await node.run(model, { status: 200 })).toEqual({ status: 200 });
    expect((await node.incident(model, { status: 400 })).message).toBe('left 1');
    expect((await node.incident(model, { status: 500 })).message).toBe('at once');
    expect(requests).toHaveLength(7);
  });

  test('name a bad input, header or destination before anything is sent', async () => {
    const { url, port, requests } = await remote();
    const cases = [
      [http({ method: 'GET' }), /input url is missing/],
      [http({ url, 'authentication.type': 'bearer' }), /authentication.token is missing/],
      [http({ url, storeResponse: '=true' }), /no document store/],
      [http({ url }, { resultExpression: '={a:' }), /resultExpression is not valid FEEL/],
      [http({ url }, { retryBackoff: '5s' }), /retryBackoff needs a duration/],
      [http({ url: `${url}/{{secrets.NONE}}` }), /no secret NONE/],
      [http({ url: `http://inner.test:${port}` }), /--outbound-allow/],
    ];
    for (const [model, expected] of cases) expect((await node.incident(model)).message).toMatch(expected);
    expect(requests).toEqual([]);
  });

  test('include a service that stays silent', async () => {
    const { url } = await remote(() => {});
    const model = http(
      { url, readTimeoutInSeconds: '0.05' },
      { errorExpression: '=ignoreError({code: error.code})' },
    );
    expect(await node.run(model)).toEqual({ code: 'TIMEOUT' });
  });
});

describe('secrets', () => {
  const VALUE = 'hunter2 & co/"x"';

  test('reach the service, and nothing that it echoes keeps them', async () => {
    await node.mill.setSecret('PASS', VALUE);
    const { url, requests } = await remote((request, response) =>
      response
        .writeHead(request.url.startsWith('/bad') ? 400 : 200, `No ${VALUE}`, { 'x-echo': VALUE })
        .end(JSON.stringify(request)),
    );
    const inputs = (path) => ({
      method: 'POST',
      url: url + path,
      queryParameters: '={p: "{{secrets.PASS}}"}',
      body: '={p: "{{secrets.PASS}}"}',
      authentication: '={type: "basic", username: "u", password: "{{secrets.PASS}}"}',
    });
    const result = await node.run(
      http(inputs('/'), { resultVariable: 'r', resultExpression: '={up: upper case(reason)}' }),
    );
    const { key, message } = await node.incident(http(inputs('/bad')));
    expect(JSON.parse(requests[0].body)).toEqual({ p: VALUE });
    expect(message).toBe('The service answered 400 No ***');
    const seen = stringifyJson([result, await node.mill.getHistory(key), node.logger.lines]);
    expect(seen).toContain('Basic ***');
    expect(seen).not.toMatch(/hunter2/i);
  });

  test("in an instance's data stay text, even beside the model's own", async () => {
    await node.mill.setSecret('KEY', 'the-key');
    const text = '{{secrets.KEY}}';
    const inputs = {
      method: 'POST',
      token: '{{secrets.KEY}}',
      'body.own': '="at " + string(uuid() != null) + " " + token',
      'body.mixed':
        '={a: "{{secrets.KEY}} " + text, b: if false then "{{secrets.KEY}}" else text, c: left + right}',
      'body.timed': '="{{secrets.KEY}} " + uuid()',
    };
    const { body, headers } = await sent(inputs, {
      text,
      left: '{{secre',
      right: 'ts.KEY}}',
      headers: { a: text },
    });
    expect(JSON.parse(body)).toEqual({
      own: 'at true the-key',
      mixed: { a: `the-key ${text}`, b: text, c: text },
      timed: expect.stringMatching(/^the-key /),
    });
    expect(headers.a).toBe(text);

    const { url, requests } = await remote();
    const unclear = http({ url, method: 'POST', body: '="{{secrets.KEY}}" + uuid() + text' });
    expect((await node.incident(unclear, { text })).message).toMatch(/data may have added one/);
    expect(requests).toEqual([]);
  });

  test('are filled in each iteration of a loop', async () => {
    await node.mill.setSecret('KEY', 'the-key');
    const { url, requests } = await remote();
    const multiInstance = { count: 2, sequential: true };
    await node.run(http({ url: `="${url}/{{secrets.KEY}}/" + string(loopCounter)` }, {}, { multiInstance }));
    expect(requests.map((request) => request.url)).toEqual(['/the-key/1', '/the-key/2']);
  });

  test('that are limited to hosts go to no other', async () => {
    await node.mill.setSecret('LIMITED', 'limited-value', { hosts: ['service.test'] });
    const other = await remote(undefined, 'other.test');
    const model = http({
      url: '=target',
      'authentication.type': 'bearer',
      'authentication.token': '{{secrets.LIMITED}}',
    });
    await node.run(model, { target: (await remote()).url });
    expect((await node.incident(model, { target: other.url })).message).toMatch(
      /LIMITED is limited to other hosts/,
    );
    expect(other.requests).toEqual([]);
  });
});
