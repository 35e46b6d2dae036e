// Publishes to NATS: to a JetStream stream, or else to whoever listens.
import { setImmediate } from 'node:timers/promises';
import type { MsgHdrs } from '@nats-io/transport-node';
import { z } from 'zod';
import { messageOf, type NatsBroker, type Variables } from '../../protocol/index.js';
import { type Connector, ConnectorFailure } from '../connector.js';
import { bytesOf, FLAG, HEADERS, optional, readInput, TEXT, TLS, tooLarge, urlOf } from './input.js';
import { parseAddress } from './links/address.js';
import type { Line } from './links/line.js';
import { connectNats, type NatsLink } from './links/nats.js';
import { Pool } from './pool.js';

const ACK_MS_MAX = 10_000;

const INPUT = z.object({
  broker: z.object({
    url: urlOf('nats', 'nats://host:4222 or tls://host:4222'),
    username: TEXT,
    password: TEXT,
    token: TEXT,
    credentials: TEXT,
    tls: optional(TLS),
  }),
  message: z.object({
    subject: z
      .string()
      .max(1024)
      .regex(
        /^[^.*>\s\p{Control}]+(?:\.[^.*>\s\p{Control}]+)*$/u,
        'expected a subject without wildcards or spaces',
      ),
    body: z.unknown().optional(),
    headers: optional(HEADERS),
    jetStream: optional(FLAG),
  }),
});

interface Publisher extends NatsLink {
  /** The messages that wait for their flush. */
  readonly unflushed: Set<{ readonly subject: string; denial?: Error }>;
}

async function open(line: Line, broker: NatsBroker): Promise<Publisher> {
  const link = await connectNats(line, broker);
  const unflushed: Publisher['unflushed'] = new Set();
  // The server denies a subject by a notice on the side, and answers the flush all the same.
  const watch = async (): Promise<void> => {
    for await (const status of link.connection.status()) {
      if (status.type !== 'error' || !(status.error instanceof link.nats.PermissionViolationError)) continue;
      for (const sent of unflushed) if (sent.subject === status.error.subject) sent.denial = status.error;
    }
  };
  watch().catch(line.end);
  return { ...link, unflushed };
}

async function broadcast(
  link: Publisher,
  subject: string,
  body: Buffer,
  headers: MsgHdrs,
): Promise<Variables> {
  const sent: { subject: string; denial?: Error } = { subject };
  link.unflushed.add(sent);
  try {
    link.connection.publish(subject, body, { headers });
    await link.connection.flush();
    // Lets a denial that came in the same packet be read.
    await setImmediate();
  } finally {
    link.unflushed.delete(sent);
  }
  if (sent.denial) throw new ConnectorFailure('REFUSED', sent.denial.message, { isFinal: true });
  return { subject };
}

async function append(link: Publisher, subject: string, body: Buffer, headers: MsgHdrs): Promise<Variables> {
  const { connection, nats, streams } = link;
  try {
    const ack = await streams.jetstream(connection).publish(subject, body, { headers, timeout: ACK_MS_MAX });
    return { subject, stream: ack.stream, sequence: ack.seq, duplicate: ack.duplicate };
  } catch (error) {
    const { name, cause } = error as Error;
    if (name === 'JetStreamNotEnabled') {
      throw new ConnectorFailure(
        'REFUSED',
        `No stream takes the subject '${subject}'. Create one, or set message.jetStream to false`,
      );
    }
    const isFinal = cause instanceof nats.PermissionViolationError;
    if (!isFinal && !(error instanceof streams.JetStreamApiError)) throw error;
    throw new ConnectorFailure('REFUSED', messageOf(error), { isFinal });
  }
}

export function natsConnector(): Connector {
  const pool = new Pool(open, ({ url }) => [parseAddress('nats', url)]);
  return {
    async call(call) {
      const { broker, message } = readInput(INPUT, call.input);
      const { subject, jetStream = true } = message;
      const body = bytesOf(message.body);
      return pool.use(call, broker, async (link) => {
        const headers = link.nats.headers();
        for (const [name, value] of Object.entries(message.headers ?? {})) headers.set(name, value);
        headers.set('Nats-Msg-Id', call.idempotencyKey);
        const lines = [...headers].map(([name, values]) => `${name}: ${values.join()}\r\n`);
        const bytes = body.length + Buffer.byteLength(`NATS/1.0\r\n${lines.join('')}\r\n`);
        const max = link.connection.info?.max_payload ?? Infinity;
        if (bytes > max) throw tooLarge('The message with its headers', bytes, max);
        return (jetStream ? append : broadcast)(link, subject, body, headers);
      });
    },
    close: () => pool.close(),
  };
}
