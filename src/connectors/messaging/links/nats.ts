import { isIPv6 } from 'node:net';
import type * as JetStream from '@nats-io/jetstream';
import type * as Nats from '@nats-io/transport-node';
import { messageOf, type NatsBroker } from '../../../protocol/index.js';
import { MESSAGING_LIMITS } from '../limits.js';
import { parseAddress } from './address.js';
import { type Line, tlsOptionsFor } from './line.js';
import { importPeer } from './peer.js';

const PING_GAP_MS = 15_000;

export interface NatsLink {
  readonly connection: Nats.NatsConnection;
  readonly nats: typeof Nats;
  readonly streams: typeof JetStream;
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
  const connecting = nats.connect({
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
  });
  line.atClose(async () => {
    const connection = await connecting;
    // Acknowledgements may still be in its buffer.
    const flushed = connection.isClosed() ? undefined : connection.flush();
    const timer = setTimeout(() => void connection.close(), MESSAGING_LIMITS.goodbyeMs);
    await Promise.race([flushed, connection.closed()]).catch(() => undefined);
    clearTimeout(timer);
    await connection.close();
  });
  const connection = await line.during(connecting).catch((error: unknown) => {
    // The client trips over its own missing options when a server insists on TLS.
    if (!address.isSecure && messageOf(error).includes('certFile'))
      throw new Error('The NATS server requires TLS: use a tls:// URL');
    throw error ?? new Error('The NATS server closed the connection');
  });
  void connection.closed().then((error) => line.end(error ?? new Error('The server closed the connection')));
  return { connection, nats, streams };
}
