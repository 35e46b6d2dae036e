import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { remote } from '../outbound/remote.js';
import { envelope, sharedNode, taskModel, xml } from './outside.js';

const node = sharedNode();
const SOAP_12 = 'http://www.w3.org/2003/05/soap-envelope';

function soap(serviceUrl, inputs = {}, headers = {}) {
  return taskModel('io.camunda:soap:1', {
    inputs: { serviceUrl, 'body.type': 'json', 'body.json': '={Ping: ""}', ...inputs },
    headers: { resultVariable: 'r', retryBackoff: 'PT0S', ...headers },
  });
}

test('1.1 writes JSON as XML with its text escaped, and reads the envelope', async () => {
  const answer =
    '<m:Sum xmlns:m="urn:m" unit="kg"><m:n>01</m:n><m:n>2</m:n><m:t>a &amp;lt; &#x42;<![CDATA[&amp;<!ENTITY]]></m:t></m:Sum>';
  const { url, requests } = await remote(xml(envelope(answer)));
  const inputs = {
    'soapVersion.version': '1.1',
    'soapVersion.soapAction': 'urn:add',
    namespaces: '={m: "urn:m"}',
    'body.json': '={"m:Add": {"@note": text, n: [1, 0.0000001], text: text}}',
  };
  const { r } = await node.run(soap(url, inputs), { text: '</text>"&' });
  expect(requests[0].headers).toMatchObject({
    soapaction: '"urn:add"',
    'content-type': 'text/xml; charset=utf-8',
  });
  expect(requests[0].body).toContain(
    '<soap:Body><m:Add note="&lt;/text&gt;&quot;&amp;"><n>1</n><n>0.0000001</n><text>&lt;/text&gt;&quot;&amp;</text></m:Add></soap:Body>',
  );
  expect(r).toEqual({
    Envelope: { Body: { Sum: { '@unit': 'kg', n: ['01', '2'], t: 'a &lt; B&amp;<!ENTITY' } } },
  });
});

test('1.2 fills templates, and sends a digest of the password', async () => {
  await node.mill.setSecret('WSS', 'pass<word>');
  const { url, requests } = await remote(xml('', 202));
  const inputs = {
    soapVersion: '={version: "1.2", soapAction: "urn:a"}',
    authentication:
      '={authentication: "usernameToken", username: "u", password: "{{secrets.WSS}}", encoded: "Yes"}',
    header: '={type: "json", json: {Trace: 1}}',
    body: '={type: "template", template: "<A>{{ order.note }}</A>", context: {order: {note: "<b>{{x}}"}}}',
  };
  expect((await node.run(soap(url, inputs))).r).toBe(null);
  const { body, headers } = requests[0];
  expect(headers['content-type']).toBe('application/soap+xml; charset=utf-8; action="urn:a"');
  expect(body).toContain(`xmlns:soap="${SOAP_12}"`);
  expect(body).toContain('<Trace>1</Trace></soap:Header><soap:Body><A>&lt;b&gt;{{x}}</A>');
  const [digest, nonce, created] = ['Password', 'Nonce', 'Created'].map(
    (name) => new RegExp(`:${name} [^>]*>([^<]*)`).exec(body)[1],
  );
  expect(digest).toBe(
    createHash('sha1').update(Buffer.from(nonce, 'base64')).update(`${created}pass<word>`).digest('base64'),
  );
});

test("faults are errors, and only the service's own are retried", async () => {
  const client = await remote(
    xml(
      envelope(
        '<s:Fault><faultcode>s:Client</faultcode><faultstring>No such city</faultstring><detail><id>7</id></detail></s:Fault>',
      ),
      500,
    ),
  );
  expect((await node.incident(soap(client.url))).message).toBe(
    'The service answered with the fault Client: No such city',
  );
  expect(client.requests).toHaveLength(1);
  const errorExpression = '=ignoreError({code: error.code, id: error.variables.fault.detail.id})';
  expect(await node.run(soap(client.url, {}, { errorExpression }))).toEqual({
    code: 'SOAP_FAULT_RECEIVED',
    id: '7',
  });

  const fault =
    '<s:Fault><s:Code><s:Value>s:Receiver</s:Value></s:Code><s:Reason><s:Text xml:lang="en">Busy</s:Text></s:Reason></s:Fault>';
  const receiver = await remote(xml(envelope(fault, SOAP_12)));
  expect((await node.incident(soap(receiver.url))).message).toMatch(/Receiver: Busy/);
  expect(receiver.requests).toHaveLength(3);
});

test.each([
  [envelope('<a>&e;</a>').replace('\n', '<!DOCTYPE a [<!ENTITY e "boom">]>'), 200, /declares entities/],
  [envelope('<a>&e;</a>'), 200, /the entity &e;/],
  [envelope('<a>'.repeat(40) + '</a>'.repeat(40)), 200, /nested more than 30/],
  [envelope('<a>'), 200, /not well-formed/],
  ['<html/>', 200, /not a SOAP envelope/],
  ['<html>', 502, /502 Bad Gateway/],
])('an answer that cannot be used is an incident (%#)', async (text, status, expected) => {
  expect((await node.incident(soap((await remote(xml(text, status))).url))).message).toMatch(expected);
});

test('nothing is sent that would not be the XML that the model means', async () => {
  const { url, requests } = await remote();
  const refusal = async (inputs, variables = {}) =>
    (await node.incident(soap(url, inputs), variables)).message;
  expect(await refusal({ 'body.json': '=data' }, { data: { 'a><b': 1 } })).toMatch(/cannot be the name/);
  expect(await refusal({ 'body.json': '=data' }, { data: { a: '\u0001' } })).toMatch(/control character/);
  expect(await refusal({ 'body.json': '={"x:a": 1}' })).toMatch(/prefix 'x' has no namespace/);
  expect(await refusal({ 'body.type': 'template', 'body.template': '<a>{{b}}</a>' })).toMatch(
    /context has no 'b'/,
  );
  expect(await refusal({ 'authentication.authentication': 'signature' })).toMatch(
    /signatures are not supported/,
  );
  expect(requests).toEqual([]);
});
