import type * as KafkaJs from 'kafkajs';
import type { KafkaBroker } from '../../../protocol/index.js';
import { MESSAGING_LIMITS } from '../limits.js';
import { parseHostPort } from './address.js';
import type { Line } from './line.js';
import { importPeer } from './peer.js';

export const KAFKA_PORT = 9092;
/** Longer than a group takes to rebalance. */
const REQUEST_MS_MAX = 30_000;
/** Enough for a change of leader. Longer failures are for the job's retries or the source's back-off. */
const RETRY = { retries: 3, initialRetryTime: 200, maxRetryTime: 1000 };

export interface KafkaLink {
  readonly kafka: KafkaJs.Kafka;
  readonly library: Omit<typeof KafkaJs, 'default'>;
}

/** Every socket comes from the line, also those to the brokers that the cluster advertises. */
export async function connectKafka(line: Line, broker: KafkaBroker): Promise<KafkaLink> {
  const { servers, username, password = '', mechanism = 'plain', tls } = broker;
  const { default: library } = await importPeer('kafkajs', () => import('kafkajs'));
  // The library splits an address at its first colon, which breaks IPv6. So it gets a stand-in for each.
  const seeds = new Map(
    servers.map((server, index) => [`seed ${index + 1}`, parseHostPort(server, KAFKA_PORT)]),
  );
  const kafka = new library.Kafka({
    clientId: 'tidemill',
    brokers: [...seeds].map(([name, address]) => `${name}:${address?.port ?? KAFKA_PORT}`),
    sasl: username ? ({ mechanism, username, password } as KafkaJs.SASLOptions) : undefined,
    socketFactory: ({ host, port, onConnect }) =>
      line.dial(seeds.get(host) ?? { host, port }, tls, onConnect),
    connectionTimeout: MESSAGING_LIMITS.connectMs,
    requestTimeout: REQUEST_MS_MAX,
    retry: RETRY,
    logLevel: library.logLevel.NOTHING,
  });
  return { kafka, library };
}
