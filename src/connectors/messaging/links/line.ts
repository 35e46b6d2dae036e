import { once, setMaxListeners } from 'node:events';
import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import { checkServerIdentity, type ConnectionOptions, connect as connectTls } from 'node:tls';
import type { Guard } from '../../../outbound/index.js';
import { type BrokerTls, TidemillError } from '../../../protocol/index.js';
import { MESSAGING_LIMITS } from '../limits.js';
import type { Address } from './address.js';

/** Node calls no `lookup` for a literal address, so every socket is given this name and the guard's answer. */
const STAND_IN_HOST = 'guarded.invalid';
const KEEP_ALIVE_MS = 30_000;

/** The socket goes to an address, but the certificate must be that of the name. */
export function tlsOptionsFor(host: string, { ca, cert, key }: BrokerTls): ConnectionOptions {
  return {
    ...(ca && { ca }),
    ...(cert && key && { cert, key }),
    ...(!isIP(host) && { servername: host }),
    checkServerIdentity: (_name, certificate) => checkServerIdentity(host, certificate),
  };
}

export async function unlessAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  let onAbort!: () => void;
  const aborted = new Promise<never>((_resolve, reject) => {
    onAbort = () => reject(signal.reason as Error);
  });
  if (signal.aborted) onAbort();
  else signal.addEventListener('abort', onAbort);
  try {
    return await Promise.race([work, aborted]);
  } finally {
    signal.removeEventListener('abort', onAbort);
  }
}

/**
 * The life of one client of a broker or mail server. Its sockets are opened here, so that each passes the guard and
 * none outlives it. A line that has ended is never used again: to reconnect is to make a new one.
 */
export class Line {
  /** What the guard said. Clients wrap a socket's error in their own, which hides it. */
  refusal: TidemillError | undefined;
  private readonly ending = new AbortController();
  private readonly sockets = new Set<Socket>();
  private readonly goodbyes: (() => unknown)[] = [];
  private closing: Promise<void> | undefined;
  private isCut = false;

  constructor(private readonly guard: Guard) {
    setMaxListeners(0, this.ending.signal);
  }

  /** Aborted, with the reason, once the line is lost or closing. */
  get signal(): AbortSignal {
    return this.ending.signal;
  }

  readonly end = (reason: unknown = new Error('The connection was closed')): void =>
    this.ending.abort(reason);

  async ended(): Promise<void> {
    if (!this.signal.aborted) await once(this.signal, 'abort');
  }

  /** Fails as soon as the line ends, since some clients would wait for ever. */
  during<T>(work: Promise<T>): Promise<T> {
    return unlessAborted(this.signal, work);
  }

  async resolve({ host, port }: Address): Promise<string> {
    if (this.isCut) throw this.signal.reason as Error;
    try {
      return await this.guard.resolve(host, port);
    } catch (error) {
      if (error instanceof TidemillError && error.code === 'FORBIDDEN') this.refusal = error;
      throw error;
    }
  }

  dial(address: Address, tls: BrokerTls | undefined, onConnect?: () => void): Socket {
    const lookup: LookupFunction = (_name, { all }, answer) => {
      this.resolve(address).then(
        (found) => answer(null, all ? [{ address: found, family: isIP(found) }] : found, isIP(found)),
        (error: unknown) => answer(error as Error, ''),
      );
    };
    const target = { host: STAND_IN_HOST, port: address.port, lookup };
    const socket = tls
      ? connectTls({ ...target, ...tlsOptionsFor(address.host, tls) }, onConnect)
      : connect(target, onConnect);
    this.sockets.add(socket);
    // A client that has given up on a socket no longer listens to it.
    socket.on('error', () => undefined).once('close', () => this.sockets.delete(socket));
    return socket.setNoDelay(true).setKeepAlive(true, KEEP_ALIVE_MS);
  }

  /** Adds a polite way to part. It runs at once if the line has been closed meanwhile. */
  atClose(goodbye: () => unknown): void {
    if (this.closing) void Promise.allSettled([Promise.resolve().then(goodbye)]);
    else this.goodbyes.push(goodbye);
  }

  close(): Promise<void> {
    return (this.closing ??= this.part());
  }

  private async part(): Promise<void> {
    this.end();
    const said = Promise.allSettled(this.goodbyes.map((goodbye) => Promise.resolve().then(goodbye)));
    await unlessAborted(AbortSignal.timeout(MESSAGING_LIMITS.goodbyeMs), said).catch(() => undefined);
    this.isCut = true;
    for (const socket of this.sockets) socket.destroy(this.signal.reason as Error);
  }
}
