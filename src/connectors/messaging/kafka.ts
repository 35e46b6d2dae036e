// Produces to Kafka, from the inputs of Camunda's Kafka connector.
import type { Producer } from 'kafkajs';
import { z } from 'zod';
import { type KafkaBroker, messageOf, parseNumber } from '../../protocol/index.js';
import { type Connector, ConnectorFailure } from '../connector.js';
import { bytesOf, HEADERS, IDEMPOTENCY_HEADER, invalid, optional, readInput, TEXT } from './input.js';
import { parseHostPort } from './links/address.js';
import { connectKafka, KAFKA_PORT } from './links/kafka.js';
import type { Line } from './links/line.js';
import { Pool } from './pool.js';

const SERVERS_MAX = 20;
const ALL_REPLICAS = -1;
const NO_AVRO = 'Avro and schema registries are not supported';

const SECURITY = z.object({
  'security.protocol': optional(z.enum(['PLAINTEXT', 'SSL', 'SASL_PLAINTEXT', 'SASL_SSL'])),
  'sasl.mechanism': optional(z.enum(['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'])),
  'ssl.truststore.certificates': TEXT,
  'ssl.keystore.certificate.chain': TEXT,
  'ssl.keystore.key': TEXT,
});

const INPUT = z.object({
  authentication: optional(z.object({ username: TEXT, password: TEXT })),
  topic: z.object({
    bootstrapServers: z
      .string()
      .transform((list) => list.split(',').map((server) => server.trim()))
      .pipe(
        z
          .array(z.string().refine((server) => parseHostPort(server, KAFKA_PORT), 'expected host:port'))
          .max(SERVERS_MAX),
      ),
    topicName: z.string().regex(/^[\w.-]{1,249}$/, 'expected letters, digits, dots, hyphens and underscores'),
  }),
  message: z.object({ key: z.unknown().optional(), value: z.unknown().optional() }),
  headers: optional(HEADERS),
  additionalProperties: optional(SECURITY.loose()),
  serializationType: optional(z.literal('json', NO_AVRO)),
  schemaStrategy: optional(z.object({ type: z.literal('noSchema', NO_AVRO) })),
});

function brokerOf({
  authentication,
  topic,
  additionalProperties: given = {},
}: z.output<typeof INPUT>): KafkaBroker {
  // Tuning for the Java client can be ignored, but a security setting cannot.
  const unknown = Object.keys(given).find(
    (name) =>
      /^(sasl|ssl|security)\./.test(name) &&
      !name.endsWith('store.type') &&
      !Object.hasOwn(SECURITY.shape, name),
  );
  if (unknown !== undefined) throw invalid(`The Kafka property '${unknown}' is not supported`);
  const protocol = given['security.protocol'] ?? (authentication?.username ? 'SASL_SSL' : 'PLAINTEXT');
  const isSasl = protocol.startsWith('SASL');
  if (isSasl && !authentication?.username) throw invalid(`${protocol} needs authentication.username`);
  const tls = {
    ca: given['ssl.truststore.certificates'],
    cert: given['ssl.keystore.certificate.chain'],
    key: given['ssl.keystore.key'],
  };
  return {
    servers: topic.bootstrapServers,
    ...(isSasl && authentication),
    mechanism: given['sasl.mechanism']?.toLowerCase() as KafkaBroker['mechanism'],
    tls: protocol.endsWith('SSL') ? tls : undefined,
  };
}

async function open(line: Line, broker: KafkaBroker): Promise<Producer> {
  const { kafka, library } = await connectKafka(line, broker);
  // This one hashes keys as the Java client does, so both put a key in the same partition.
  const producer = kafka.producer({ createPartitioner: library.Partitioners.DefaultPartitioner });
  line.atClose(() => producer.disconnect());
  await producer.connect();
  return producer;
}

export function kafkaConnector(): Connector {
  const pool = new Pool(open, ({ servers }) => servers.map((server) => parseHostPort(server, KAFKA_PORT)));
  return {
    async call(call) {
      const input = readInput(INPUT, call.input);
      const topic = input.topic.topicName;
      const { key = null, value = null } = input.message;
      const timestamp = Date.now();
      const record = {
        key: key === null || key === '' ? null : bytesOf(key),
        value: value === null ? null : bytesOf(value),
        headers: { ...input.headers, [IDEMPOTENCY_HEADER]: call.idempotencyKey },
        timestamp: String(timestamp),
      };
      return pool.use(call, brokerOf(input), async (producer) => {
        const [stored] = await producer
          .send({ topic, acks: ALL_REPLICAS, messages: [record] })
          .catch((error: unknown) => {
            const { name, retriable } = error as { name?: string; retriable?: boolean };
            if (name !== 'KafkaJSProtocolError') throw error;
            throw new ConnectorFailure('REFUSED', messageOf(error), { isFinal: !retriable });
          });
        if (stored?.baseOffset === undefined) throw new Error('The broker did not acknowledge the message');
        return { topic, partition: stored.partition, offset: parseNumber(stored.baseOffset), timestamp };
      });
    },
    close: () => pool.close(),
  };
}
