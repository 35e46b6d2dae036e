import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AGENT_LIMITS } from '../../src/connectors/index.js';
import { json, remote } from '../outbound/remote.js';
import { envelope, fixture, sharedNode, xml } from './outside.js';

const node = sharedNode();
const preview = (content, options = {}) =>
  node.mill.importAgent('seen', { name: 'file', content }, { preview: true, ...options });
const text = (name) => readFileSync(fixture(name), 'utf8');

test('OpenAPI 3 gives operations that place and check their inputs', async () => {
  const { mill } = node;
  const seen = await mill.importAgent('shop', fixture('shop.yaml'), { preview: true });
  expect(seen).toMatchObject({
    format: 'OpenAPI 3',
    isSaved: false,
    added: ['saveOrder', 'deleteOrdersOrderId'],
    agent: {
      address: 'https://eu.shop.test/v1',
      authentication: { type: 'apiKey', name: 'X-Key', value: '{{secrets.SHOP_KEY}}' },
    },
  });
  expect(seen.warnings.join('\n')).toMatch(
    /pattern \^\(\?!x\)[^]*'elsewhere' is left out[^]*SHOP_KEY is not set[^]*No process/,
  );
  expect(await mill.getAgents()).toEqual([]);

  const { url, requests } = await remote(({ method }, response, count) =>
    method === 'DELETE'
      ? response.writeHead(204).end()
      : json(response, count === 1 ? { id: 1, total: 2 } : { total: 2 }),
  );
  await mill.setSecret('SHOP_KEY', 'shop-key');
  await mill.saveAgent({ ...seen.agent, address: `${url}/v1/` });
  const save = (input) =>
    mill.testAgent('shop', 'saveOrder', { orderId: 'a/b?', body: { total: 2, note: null }, ...input });
  expect(await save({ tags: ['a', 'b'], filter: { c: 1 }, xTrace: 't' })).toMatchObject({
    isOk: true,
    output: { id: 1 },
  });
  expect(requests[0]).toMatchObject({
    method: 'PUT',
    url: '/v1/orders/a%2Fb%3F?tags=a%2Cb&filter%5Bc%5D=1',
    body: '{"total":2,"note":null}',
    headers: { 'x-key': 'shop-key', 'x-trace': 't' },
  });
  expect((await save({})).error).toMatchObject({
    code: 'INVALID_OUTPUT',
    message: expect.stringMatching(/required property 'id'/),
  });
  expect((await save({ body: { total: 1, parts: [{ total: 0 }] } })).error.message).toMatch(
    /body.parts.0.total must be > 0/,
  );
  expect((await save({ body: { total: 1, code: 'a' } })).error.message).toMatch(/must match pattern/);
  expect((await save({ orderId: '..' })).error.message).toMatch(/only dots/);
  expect((await mill.testAgent('shop', 'deleteOrdersOrderId', { orderId: '1' })).isOk).toBe(true);
  expect(requests).toHaveLength(3);
});

test('Swagger 2 gives forms, and a second import keeps the settings and says what changed', async () => {
  const { mill } = node;
  expect((await preview(text('login.json'))).agent).toMatchObject({
    address: 'https://login.test/api',
    authentication: {
      oauthTokenEndpoint: 'https://login.test/token',
      clientSecret: '{{secrets.SEEN_CLIENT_SECRET}}',
    },
  });
  const { url, requests } = await remote();
  const accessKeys = [{ name: 'k', operations: ['logIn'], processes: ['*'] }];
  await mill.importAgent('login', fixture('login.json'), {
    address: url,
    authentication: { type: 'noAuth' },
    accessKeys,
  });
  await mill.testAgent('login', 'logIn', { ids: [1, 2], body: { user: 'a b' } });
  expect(requests).toMatchObject([{ url: '/sessions?ids=1%7C2', body: 'user=a%20b' }]);

  const again = (content) => mill.importAgent('login', { name: 'file', content });
  expect(await again(text('login.json'))).toMatchObject({ added: [], changed: [], removed: [] });
  expect(await again(text('login.json').replace('pipes', 'multi'))).toMatchObject({ changed: ['logIn'] });
  expect(await again(text('login.json').replace('logIn', 'enter'))).toMatchObject({
    added: ['enter'],
    removed: ['logIn'],
  });
  expect(await mill.getAgent('login')).toMatchObject({
    address: url,
    revision: 3,
    accessKeys: [{ operations: [] }],
  });
});

test('WSDL gives operations with ordered, qualified and typed XML', async () => {
  const { mill } = node;
  const quote =
    '<q:QuoteResponse xmlns:q="urn:freight"><q:price>12.50</q:price><q:zip>01067</q:zip><q:days>3</q:days><q:heaviest fragile="1"><kg>2</kg></q:heaviest></q:QuoteResponse>';
  const { url, requests } = await remote((request, response, count) =>
    xml(envelope(count === 1 ? quote : '<DoubleResponse><count>4</count></DoubleResponse>'))(
      request,
      response,
    ),
  );
  expect((await preview(text('freight.wsdl'))).agent.address).toBe('https://freight.test/soap');
  const { added, warnings } = await mill.importAgent('freight', fixture('freight.wsdl'), { address: url });
  expect(added).toEqual(['Quote', 'Double']);
  expect(warnings[0]).toMatch(/'Old' is left out: it uses SOAP encoding/);

  const parcel = [{ inner: { kg: 1 }, kg: 2, label: 'a<b', fragile: true }];
  const { output } = await mill.testAgent('freight', 'Quote', { parcel, speed: 'fast' });
  expect(output).toEqual({ price: 12.5, zip: '01067', days: [3], heaviest: { fragile: true, kg: 2 } });
  expect(requests[0].headers.soapaction).toBe('"urn:quote"');
  expect(requests[0].body).toContain(
    '<Quote xmlns="urn:freight"><speed>fast</speed><parcel fragile="true"><label xmlns="">a&lt;b</label><kg xmlns="">2</kg><inner xmlns=""><kg>1</kg></inner></parcel></Quote>',
  );
  expect((await mill.testAgent('freight', 'Double', { count: 2 })).output).toEqual({ count: 4 });
  expect(requests[1].body).toContain('<Double xmlns="urn:rpc"><count xmlns="">2</count></Double>');
  expect((await mill.testAgent('freight', 'Quote', { parcel, speed: 'warp' })).error.message).toMatch(
    /slow, fast/,
  );
});

test.each(['login.json', 'freight.wsdl'])('%s reads the same in any encoding', async (name) => {
  const source = text(name);
  const wide = Buffer.from(source, 'utf16le');
  const utf32 = Buffer.from(
    Uint32Array.from(`\uFEFF${source}`, (character) => character.codePointAt(0)).buffer,
  );
  const encodings = [
    Buffer.from(`\uFEFF${source}`),
    Buffer.from(`\uFEFF${source}`, 'utf16le'),
    wide,
    Buffer.from(wide).swap16(),
    utf32,
    Buffer.from(source, 'latin1'),
  ];
  const expected = await preview(source);
  for (const bytes of encodings) expect(await preview(bytes)).toEqual(expected);
});

test('a code fence or a comment around a document is passed over', async () => {
  const source = text('login.json');
  for (const wrapped of [`\`\`\`json\n${source}\`\`\`\n`, `// From the portal\r\n${source}`])
    expect((await preview(wrapped)).added).toEqual(['logIn']);
});

test.each([
  ['', /it is empty/],
  ['{"a": 1}', /not OpenAPI 3, Swagger 2 or WSDL/],
  ['{"openapi": "3.1.0", "paths": {', /not valid JSON/],
  ['{"openapi": "3.1.0"}', /no operation/],
  ['a: &a [*a]', /usable YAML/],
  ['<a/>', /not WSDL 1.1/],
  ['<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', /declares entities/],
  [new Uint8Array(AGENT_LIMITS.documentBytesMax + 1), /larger than/],
])('a document that cannot be used is refused (%#)', async (content, expected) => {
  await expect(preview(content)).rejects.toThrow(expected);
});

test('a circular XML type costs only its operation, and a missing address or operation is named', async () => {
  const circular = text('freight.wsdl').replace('base="c:Thing"', 'base="c:Parcel"');
  expect((await preview(circular)).added).toEqual(['Double']);
  await expect(preview(circular, { operations: ['None'] })).rejects.toThrow(/no operation 'None'/);
  await expect(preview(text('login.json').replace('"host"', '"x-host"'), { preview: false })).rejects.toThrow(
    /no address/,
  );
});
