// What inbound sources share with the outbound connectors: guarded connections to brokers.
export { parseAddress, parseHostPort } from './messaging/links/address.js';
export { connectKafka, type KafkaLink } from './messaging/links/kafka.js';
export { Line } from './messaging/links/line.js';
export { connectMqtt } from './messaging/links/mqtt.js';
export { connectNats, type NatsLink } from './messaging/links/nats.js';
