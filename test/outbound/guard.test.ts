import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Guard, OUTBOUND_LIMITS } from '../../src/outbound/index.js';
import { loopbackResolver, remote } from './remote.js';

// `resolve` only gives a verdict. It connects to nothing.
describe('the verdict', () => {
  const verdict = (host, { allow = [], found = [], port = 80 } = {}) =>
    new Guard({ allow, resolver: async () => found }).resolve(host, port).catch(({ code }) => code);

  test('refuses every special address, written or resolved', async () => {
    const special =
      `127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
      255.255.255.255 198.18.0.1 192.0.2.1 240.0.0.1 :: ::1 fe80::1 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:a00:1
      ::7f00:1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1`.split(/\s+/);
    for (const address of special) {
      expect([address, await verdict(address)]).toEqual([address, 'FORBIDDEN']);
      expect([address, await verdict('a.test', { found: [address] })]).toEqual([address, 'FORBIDDEN']);
    }
  });

  test.each(['2130706433', '0x7f.1', '0177.0.0.1', '127.1', '127.0.0.1.', '[::1]', '１２７.０.０.１'])(
    'reads %s as the loopback address',
    async (host) => expect(await verdict(host, { found: ['1.2.3.4'] })).toBe('FORBIDDEN'),
  );

  test('gives a public address, and never a private one beside it', async () => {
    expect(await verdict('a.test', { found: ['10.0.0.1', '2a00::1', '1.2.3.4'] })).toBe('1.2.3.4');
    expect(await verdict('64:ff9b::102:304')).toBe('64:ff9b::102:304');
    expect(await verdict('a.test')).toBe('UNAVAILABLE');
    for (const host of ['', 'a@b', 'a/b', 'a:80']) expect(await verdict(host)).toBe('INVALID_ARGUMENT');
  });

  test.each([
    ['DB.test', 'db.other.test'],
    ['db.test:80', 'db.test:81'],
    ['*.test', '*.db.test'],
    ['10.0.0.5', '10.0.0.6'],
    ['10.0.0.5:80', '10.0.0.5:81'],
    ['10.0.0.0/24', '10.0.1.0/24'],
    ['[::ffff:10.0.0.5]:80', 'fc00::/7'],
  ])('is changed by %s, and not by %s', async (entry, other) => {
    const found = ['10.0.0.5'];
    expect(await verdict('db.test.', { allow: [entry], found })).toBe('10.0.0.5');
    expect(await verdict('db.test.', { allow: [other], found })).toBe('FORBIDDEN');
  });

  test.each(['http://a.test', '10.0.0.0/33', 'a.test:99999', '*', ''])('refuses the entry "%s"', (entry) => {
    expect(() => new Guard({ allow: [entry] })).toThrow(/is not a host/);
  });
});

describe('a request', () => {
  function send(url, more = {}, resolver = loopbackResolver) {
    const guard = new Guard({ allow: ['service.test', 'other.test'], resolver });
    onTestFinished(() => guard.close());
    return guard.request({ method: 'GET', url, timeoutMs: 20_000, ...more });
  }
  const redirect = (status, location) => (_request, response) =>
    response.writeHead(status, { location }).end();

  test('connects to the address that was checked, with one look-up', async () => {
    const { url, port, requests } = await remote();
    const asked = [];
    const resolver = (host) => (asked.push(host), loopbackResolver());
    expect((await send(url, { headers: { Host: 'else.test' } }, resolver)).status).toBe(200);
    expect(asked).toEqual(['service.test']);
    expect(requests[0].headers.host).toBe(`service.test:${port}`);
  });

  test('is refused before it connects, at once or after a redirect', async () => {
    const inner = await remote(undefined, 'inner.test');
    for (const url of [inner.url, `http://127.0.0.1:${inner.port}`, `http://2130706433:${inner.port}`]) {
      await expect(send(url)).rejects.toMatchObject({ code: 'FORBIDDEN' });
      await expect(send((await remote(redirect(302, url))).url)).rejects.toMatchObject({ code: 'FORBIDDEN' });
    }
    expect(inner.requests).toEqual([]);
  });

  test('keeps its headers and body within its origin only', async () => {
    const post = {
      method: 'POST',
      body: 'b',
      headers: { Authorization: 'a', 'X-Key': 'k', Accept: 'text/plain' },
    };
    const same = await remote((request, response) =>
      request.url === '/' ? redirect(307, '/next')(request, response) : response.end(),
    );
    await send(same.url, post);
    expect(same.requests[1]).toMatchObject({ method: 'POST', body: 'b', headers: { authorization: 'a' } });

    const other = await remote(undefined, 'other.test');
    await send((await remote(redirect(302, other.url))).url, post);
    await expect(send((await remote(redirect(307, other.url))).url, post)).rejects.toThrow(/another origin/);
    expect(other.requests).toMatchObject([{ method: 'GET', body: '', headers: { accept: 'text/plain' } }]);
    expect(Object.keys(other.requests[0].headers).sort()).toEqual([
      'accept',
      'connection',
      'host',
      'user-agent',
    ]);
  });

  test('is bounded in redirects, size and time', async () => {
    const { responseBytesMax, requestBytesMax, redirectsMax } = OUTBOUND_LIMITS;
    const loop = await remote(redirect(302, '/'));
    await expect(send(loop.url)).rejects.toThrow(/redirects/);
    expect(loop.requests).toHaveLength(redirectsMax + 1);

    const { url } = await remote(({ url: path }, response) => {
      if (path === '/large') response.end(Buffer.alloc(responseBytesMax + 1));
      if (path === '/stalls') response.write('a');
      if (path.startsWith('/packed/'))
        response
          .writeHead(200, { 'content-encoding': 'gzip' })
          .end(gzipSync(Buffer.alloc(Number(path.slice(8)))));
    });
    const codeOf = (path, more = {}) => send(url + path, more).catch(({ code }) => code);
    expect((await send(`${url}/packed/9`)).body).toEqual(Buffer.alloc(9));
    expect(await codeOf('/large')).toBe('PAYLOAD_TOO_LARGE');
    expect(await codeOf(`/packed/${responseBytesMax + 1}`)).toBe('PAYLOAD_TOO_LARGE');
    expect(await codeOf('/', { method: 'POST', body: Buffer.alloc(requestBytesMax + 1) })).toBe(
      'PAYLOAD_TOO_LARGE',
    );
    for (const path of ['/', '/stalls']) {
      expect(await codeOf(path, { timeoutMs: 40 })).toBe('DEADLINE_EXCEEDED');
      expect(await codeOf(path, { readTimeoutMs: 40, timeoutMs: 600_000 })).toBe('DEADLINE_EXCEEDED');
    }
    expect(await codeOf('/', { headers: { a: 'b\r\nc: d' } })).toBe('INVALID_ARGUMENT');
    await expect(send('data:text/plain,a')).rejects.toThrow(/not an http or https URL/);
  });
});
