// HTTP requests whose every connection goes to an address that the guard has given.
import type { Agent, ClientRequest, IncomingMessage } from 'node:http';
import { isIP, type LookupFunction } from 'node:net';
import type { Readable } from 'node:stream';
import { messageOf, setProperty, TidemillError } from '../protocol/index.js';

export const OUTBOUND_LIMITS = {
  requestBytesMax: 8 * 1024 * 1024,
  /** Once unpacked. */
  responseBytesMax: 4 * 1024 * 1024,
  redirectsMax: 5,
} as const;

const IDLE_CONNECTION_MS = 4000;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const REPEATABLE = new Set(['GET', 'HEAD', 'OPTIONS', 'PUT', 'DELETE']);
/** Any other header may hold a credential. */
const HARMLESS_HEADERS = new Set(['accept', 'accept-encoding', 'accept-language', 'user-agent']);
/** These describe the connection. `host` would also choose the name that the certificate is checked against. */
const OWN_HEADERS = new Set([
  'host',
  'connection',
  'content-length',
  'transfer-encoding',
  'upgrade',
  'expect',
]);

export interface OutboundRequest {
  readonly method: string;
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>> | undefined;
  readonly body?: string | Uint8Array | undefined;
  /** For all of it, redirects and the answer's body too. */
  readonly timeoutMs: number;
  readonly connectTimeoutMs?: number | undefined;
  /** The longest silence once it is connected. */
  readonly readTimeoutMs?: number | undefined;
  /** False gives a redirect as the answer. */
  readonly followsRedirects?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface OutboundResponse {
  status: number;
  reason: string;
  /** Named in lower case. Repeated ones are joined by commas. */
  headers: Record<string, string>;
  /** Each `Set-Cookie` header. */
  cookies: string[];
  body: Buffer;
}

interface Hop {
  readonly method: string;
  readonly url: URL;
  readonly headers: Record<string, string>;
  readonly body: Uint8Array | undefined;
}

export function parseHttpUrl(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  // Not quoted, since it may hold a password.
  throw new TidemillError(
    'INVALID_ARGUMENT',
    `The ${base ? "redirect's " : ''}address is not an http or https URL`,
  );
}

const portOf = ({ port, protocol }: URL): number => Number(port || (protocol === 'https:' ? 443 : 80));

function firstHop({ method, url, headers = {}, body }: OutboundRequest): Hop {
  const bytes = typeof body === 'string' ? Buffer.from(body) : body;
  const { requestBytesMax } = OUTBOUND_LIMITS;
  if (bytes && bytes.length > requestBytesMax)
    throw new TidemillError('PAYLOAD_TOO_LARGE', `The request is larger than ${requestBytesMax} bytes`);
  const given = Object.entries(headers)
    .map(([name, value]): [string, string] => [name.toLowerCase(), value])
    .filter(([name]) => !OWN_HEADERS.has(name));
  return {
    method: method.toUpperCase(),
    url: parseHttpUrl(url),
    headers: { 'user-agent': 'Tidemill', ...Object.fromEntries(given) },
    body: bytes,
  };
}

function nextHop(hop: Hop, status: number, location: string): Hop {
  const url = parseHttpUrl(location, hop.url);
  const becomesGet = status === 303 ? hop.method !== 'HEAD' : status < 303 && hop.method === 'POST';
  const isSameOrigin = url.origin === hop.url.origin;
  if (!isSameOrigin && !becomesGet && hop.body) {
    throw new TidemillError(
      'FORBIDDEN',
      `The answer redirects the request's body to another origin, ${url.origin}, and a body may hold credentials`,
    );
  }
  const headers = Object.entries(hop.headers).filter(([name]) =>
    isSameOrigin ? !(becomesGet && name.startsWith('content-')) : HARMLESS_HEADERS.has(name),
  );
  const kept = becomesGet ? { method: 'GET', body: undefined } : hop;
  return { method: kept.method, url, headers: Object.fromEntries(headers), body: kept.body };
}

const tooLarge = (): TidemillError =>
  new TidemillError(
    'PAYLOAD_TOO_LARGE',
    `The answer is larger than ${OUTBOUND_LIMITS.responseBytesMax} bytes`,
  );

async function readBounded(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > OUTBOUND_LIMITS.responseBytesMax) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function unpack(packed: Buffer, encoding = ''): Promise<Buffer> {
  const name = encoding.toLowerCase();
  if (packed.length === 0 || !['gzip', 'x-gzip', 'deflate', 'br'].includes(name)) return packed;
  const { createBrotliDecompress, createUnzip } = await import('node:zlib');
  return readBounded((name === 'br' ? createBrotliDecompress() : createUnzip()).end(packed));
}

async function readAnswer(answer: IncomingMessage): Promise<OutboundResponse> {
  const headers: Record<string, string> = {};
  for (const [name, value = ''] of Object.entries(answer.headers))
    setProperty(headers, name, [value].flat().join(', '));
  return {
    status: answer.statusCode as number,
    reason: answer.statusMessage ?? '',
    headers,
    cookies: answer.headers['set-cookie'] ?? [],
    body: await unpack(await readBounded(answer), headers['content-encoding']),
  };
}

function limitConnecting(sent: ClientRequest, { host }: URL, timeoutMs: number): void {
  sent.once('socket', (socket) => {
    if (!socket.connecting) return;
    const late = (): void =>
      void sent.destroy(
        new TidemillError('DEADLINE_EXCEEDED', `No connection to ${host} within ${timeoutMs} ms`),
      );
    const timer = setTimeout(late, timeoutMs);
    const stop = (): void => clearTimeout(timer);
    socket.once('connect', stop).once('close', stop);
  });
}

export class Exchanges {
  private readonly agents = new Map<string, Agent>();

  constructor(private readonly addressesOf: (host: string, port: number) => Promise<string[]>) {}

  /** `check` refuses a destination, or gives its host in the normal form. */
  async request(
    request: OutboundRequest,
    check: (host: string, port: number) => string,
  ): Promise<OutboundResponse> {
    let hop = firstHop(request);
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const timer = setTimeout(abort, request.timeoutMs);
    request.signal?.addEventListener('abort', abort);
    try {
      request.signal?.throwIfAborted();
      for (let redirects = 0; redirects <= OUTBOUND_LIMITS.redirectsMax; redirects++) {
        const host = check(hop.url.hostname, portOf(hop.url));
        const answer = await this.send(hop, host, stop.signal, request);
        const { location } = answer.headers;
        const status = answer.statusCode as number;
        if (!REDIRECTS.has(status) || location === undefined || request.followsRedirects === false)
          return await readAnswer(answer);
        answer.destroy();
        hop = nextHop(hop, status, location);
      }
      throw new TidemillError(
        'INVALID_STATE',
        `There were more than ${OUTBOUND_LIMITS.redirectsMax} redirects`,
      );
    } catch (error) {
      if (error instanceof TidemillError) throw error;
      const { host } = hop.url;
      if (request.signal?.aborted)
        throw new TidemillError('UNAVAILABLE', `The request to ${host} was stopped`);
      if (stop.signal.aborted)
        throw new TidemillError('DEADLINE_EXCEEDED', `No answer from ${host} within ${request.timeoutMs} ms`);
      // Node refuses a header or a method that would break the request's frame with a TypeError.
      const code = error instanceof TypeError ? 'INVALID_ARGUMENT' : 'UNAVAILABLE';
      throw new TidemillError(code, `The request to ${host} failed: ${messageOf(error)}`);
    } finally {
      clearTimeout(timer);
      request.signal?.removeEventListener('abort', abort);
    }
  }

  close(): Promise<void> {
    for (const agent of this.agents.values()) agent.destroy();
    this.agents.clear();
    return Promise.resolve();
  }

  private async send(
    hop: Hop,
    host: string,
    signal: AbortSignal,
    timeouts: Pick<OutboundRequest, 'connectTimeoutMs' | 'readTimeoutMs'>,
  ): Promise<IncomingMessage> {
    const { method, url, body } = hop;
    const { connectTimeoutMs, readTimeoutMs } = timeouts;
    const http = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
    const agent =
      this.agents.get(url.protocol) ?? new http.Agent({ keepAlive: true, timeout: IDLE_CONNECTION_MS });
    this.agents.set(url.protocol, agent);
    // The socket connects to what this gives, so a name cannot change its address between check and use.
    const lookup: LookupFunction = (_name, { all }, done) =>
      void this.addressesOf(host, portOf(url)).then(
        (found) => {
          const addresses = found.map((address) => ({ address, family: isIP(address) }));
          if (all) done(null, addresses);
          else done(null, found[0] as string, addresses[0]?.family);
        },
        (error: unknown) => done(error as Error, []),
      );
    const headers = body ? { ...hop.headers, 'content-length': String(body.length) } : hop.headers;
    return new Promise((resolve, reject) => {
      let answered: IncomingMessage | undefined;
      const sent = http.request(url, { method, headers, agent, lookup, signal }, (answer) => {
        answered = answer;
        resolve(answer);
      });
      if (connectTimeoutMs) limitConnecting(sent, url, connectTimeoutMs);
      if (readTimeoutMs) {
        sent.setTimeout(readTimeoutMs, () => {
          // The agent's limit for idle connections rings here too, while it connects.
          if (sent.socket?.connecting) return;
          const message = `Nothing came from ${url.host} for ${readTimeoutMs} ms`;
          (answered ?? sent).destroy(new TidemillError('DEADLINE_EXCEEDED', message));
        });
      }
      sent.on('error', (error: NodeJS.ErrnoException) => {
        // The other side may have closed a kept connection just as it was used again.
        const isStale = !answered && sent.reusedSocket && error.code === 'ECONNRESET';
        if (isStale && REPEATABLE.has(method)) resolve(this.send(hop, host, signal, timeouts));
        else reject(error);
      });
      // As after an upgrade that nobody asked for.
      sent.on('close', () => answered ?? reject(new Error('the connection closed without an answer')));
      sent.end(body);
    });
  }
}
