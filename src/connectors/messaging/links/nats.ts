import { AsyncLocalStorage } from 'node:async_hooks';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { isIPv6, type Socket } from 'node:net';
import type * as JetStream from '@nats-io/jetstream';
import type * as Nats from '@nats-io/transport-node';
import { messageOf, type NatsBroker } from '../../../protocol/index.js';
import { MESSAGING_LIMITS } from '../limits.js';
import { parseAddress } from './address.js';
import { type Line, tlsOptionsFor } from './line.js';
import { importPeer } from './peer.js';

const PING_GAP_MS = 15_000;
const NEW_SOCKETS = 'net.client.socket';

export interface NatsLink {
  readonly connection: Nats.NatsConnection;
  readonly nats: typeof Nats;
  readonly streams: typeof JetStream;
}

/** The client never closes a socket whose server does not greet it, and offers no way to reach that socket. */
async function closingOnFailure<T>(line: Line, connect: () => Promise<T>): Promise<T> {
  const ours = new AsyncLocalStorage<true>();
  let socket: Socket | undefined;
  const onSocket = (message: unknown): void => {
    if (!ours.getStore()) return;
    ({ socket } = message as { socket: Socket });
    // At once, since it slows every promise of the process while it is on.
    ours.disable();
  };
  subscribe(NEW_SOCKETS, onSocket);
  try {
    return await line.during(ours.run(true, connect));
  } catch (error) {
    socket?.destroy();
    throw error;
  } finally {
    unsubscribe(NEW_SOCKETS, onSocket);
    ours.disable();
  }
}

/** This client opens its own socket. So it is given one checked address, and may neither reconnect nor learn others. */
export async function connectNats(line: Line, broker: NatsBroker): Promise<NatsLink> {
  const { url, username, password, token, credentials, tls = {} } = broker;
  const address = parseAddress('nats', url);
  if (!address) throw new Error('The URL of the NATS server cannot be read');
  const [nats, streams] = await importPeer('@nats-io/transport-node @nats-io/jetstream', () =>
    Promise.all([import('@nats-io/transport-node'), import('@nats-io/jetstream')]),
  );
  const host = await line.during(line.resolve(address));
  const options = {
    servers: `${isIPv6(host) ? `[${host}]` : host}:${address.port}`,
    resolve: false,
    reconnect: false,
    ignoreClusterUpdates: true,
    name: 'tidemill',
    timeout: MESSAGING_LIMITS.connectMs,
    pingInterval: PING_GAP_MS,
    tls: address.isSecure ? (tlsOptionsFor(address.host, tls) as Nats.TlsOptions) : null,
    ...(username && { user: username, pass: password }),
    ...(token && { token }),
    ...(credentials && { authenticator: nats.credsAuthenticator(Buffer.from(credentials)) }),
  };
  const connection = await closingOnFailure(line, () => nats.connect(options)).catch((error: unknown) => {
    // The client trips over its own missing options when a server insists on TLS.
    if (!address.isSecure && messageOf(error).includes('certFile'))
      throw new Error('The NATS server requires TLS: use a tls:// URL');
    throw error instanceof Error ? error : new Error('The NATS server closed the connection');
  });
  line.atClose(async () => {
    // Acknowledgements may still be in its buffer.
    const flushed = connection.isClosed() ? undefined : connection.flush();
    const timer = setTimeout(() => void connection.close(), MESSAGING_LIMITS.goodbyeMs);
    await Promise.race([flushed, connection.closed()]).catch(() => undefined);
    clearTimeout(timer);
    await connection.close();
  });
  void connection.closed().then((error) => line.end(error ?? new Error('The server closed the connection')));
  return { connection, nats, streams };
}
