import type { Connector } from '../connector.js';

/** Mail and brokers, by job type. Each is loaded with its first job. */
export const MESSAGING_CONNECTORS: Readonly<Record<string, () => Promise<Connector>>> = {
  'io.camunda:email:1': async () => (await import('./email.js')).emailConnector(),
  'io.camunda:connector-kafka:1': async () => (await import('./kafka.js')).kafkaConnector(),
  'tidemill:mqtt': async () => (await import('./mqtt.js')).mqttConnector(),
  'tidemill:nats': async () => (await import('./nats.js')).natsConnector(),
};
