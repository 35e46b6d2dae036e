// Publishes to an MQTT broker with QoS 1.
import type { MqttClient } from 'mqtt';
import { z } from 'zod';
import { messageOf, type MqttBroker } from '../../protocol/index.js';
import { type Connector, ConnectorFailure } from '../connector.js';
import {
  bytesOf,
  FLAG,
  HEADERS,
  IDEMPOTENCY_HEADER,
  invalid,
  optional,
  readInput,
  TEXT,
  TLS,
  urlOf,
} from './input.js';
import { parseAddress } from './links/address.js';
import { connectMqtt } from './links/mqtt.js';
import { Pool } from './pool.js';

/** Of the reason codes of a PUBACK: not authorized, topic name invalid, payload format invalid. */
const FINAL_REASONS = new Set([135, 144, 153]);

const INPUT = z.object({
  broker: z.object({
    url: urlOf('mqtt', 'mqtt://host:1883 or mqtts://host:8883'),
    username: TEXT,
    password: TEXT,
    version: optional(z.coerce.number().pipe(z.literal([3, 5]))),
    tls: optional(TLS),
  }),
  message: z.object({
    topic: z.string().regex(/^[^+#\p{Control}]{1,1024}$/u, 'expected a topic without wildcards'),
    body: z.unknown().optional(),
    headers: optional(HEADERS),
    retain: optional(FLAG),
  }),
});

export function mqttConnector(): Connector {
  const pool = new Pool<MqttBroker, MqttClient>(connectMqtt, ({ url }) => [parseAddress('mqtt', url)]);
  return {
    async call(call) {
      const { broker, message } = readInput(INPUT, call.input);
      const { topic, headers, retain = false } = message;
      if (headers && broker.version === 3) throw invalid('MQTT 3.1.1 cannot carry message.headers');
      const body = bytesOf(message.body);
      const userProperties = { ...headers, [IDEMPOTENCY_HEADER]: call.idempotencyKey };
      await pool.use(call, broker, (client) =>
        client
          .publishAsync(topic, body, {
            qos: 1,
            retain,
            ...(broker.version !== 3 && { properties: { userProperties } }),
          })
          .catch((error: unknown) => {
            const { code } = error as { code?: unknown };
            if (typeof code !== 'number') throw error;
            throw new ConnectorFailure('REFUSED', messageOf(error), { isFinal: FINAL_REASONS.has(code) });
          }),
      );
      return { topic };
    },
    close: () => pool.close(),
  };
}
