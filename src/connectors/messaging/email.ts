// Sends mail by SMTP.
import type { Socket } from 'node:net';
import { createTransport } from 'nodemailer';
import { messageOf } from '../../protocol/index.js';
import { type Connector, ConnectorFailure } from '../connector.js';
import { type Mail, type MailServer, readMail } from './email-input.js';
import { MESSAGING_LIMITS } from './limits.js';
import type { Address } from './links/address.js';
import { type Line, tlsOptionsFor } from './links/line.js';
import { Pool } from './pool.js';

const PORTS = { TLS: 587, SSL: 465, NONE: 25 } as const;
/** SMTP carries one mail at a time on each. */
const SOCKETS_MAX = 4;

type Send = (mail: Mail) => Promise<{ rejected?: readonly (string | { address: string })[] }>;

function addressOf({ smtpHost, smtpPort, smtpCryptographicProtocol = 'TLS' }: MailServer): Address {
  return { host: smtpHost, port: smtpPort ?? PORTS[smtpCryptographicProtocol] };
}

function open(line: Line, server: MailServer): Promise<Send> {
  const { smtpCryptographicProtocol: protocol = 'TLS', auth, tls = {} } = server;
  const { host, port } = addressOf(server);
  const getSocket = (
    _options: unknown,
    answer: (error: Error | null, made?: { connection: Socket }) => void,
  ): void => {
    const connection = line.dial({ host, port }, undefined, () => {
      connection.off('error', answer).off('timeout', giveUp).setTimeout(0);
      answer(null, { connection });
    });
    const giveUp = (): void => void connection.destroy(new Error(`${host}:${port} did not answer`));
    connection.once('error', answer).setTimeout(MESSAGING_LIMITS.connectMs, giveUp);
  };
  const transport = createTransport({
    pool: true,
    maxConnections: SOCKETS_MAX,
    // The job's retries decide whether a mail goes again.
    maxRequeues: 0,
    host,
    port,
    getSocket,
    auth,
    secure: protocol === 'SSL',
    requireTLS: protocol === 'TLS',
    ignoreTLS: protocol === 'NONE',
    tls: tlsOptionsFor(host, tls),
    greetingTimeout: MESSAGING_LIMITS.connectMs,
    disableFileAccess: true,
    disableUrlAccess: true,
  });
  line.atClose(() => transport.close());
  return Promise.resolve((mail) => transport.sendMail(mail));
}

/** A reply of 5xx is final, and one of 4xx asks for another try. */
function rethrow(error: unknown): never {
  const { responseCode } = error as { responseCode?: number };
  if (!responseCode) throw error;
  throw new ConnectorFailure(String(responseCode), messageOf(error), { isFinal: responseCode >= 500 });
}

export function emailConnector(): Connector {
  const pool = new Pool(open, (server) => [addressOf(server)]);
  return {
    async call(call) {
      const { server, mail } = readMail(call);
      const { rejected = [] } = await pool.use(call, server, (send) => send(mail).catch(rethrow));
      return {
        subject: mail.subject,
        sent: true,
        messageId: mail.messageId,
        rejected: rejected.map((each) => (typeof each === 'string' ? each : each.address)),
      };
    },
    close: () => pool.close(),
  };
}
