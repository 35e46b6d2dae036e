import type { IClientOptions, MqttClient } from 'mqtt';
import type { MqttBroker } from '../../../protocol/index.js';
import { MESSAGING_LIMITS } from '../limits.js';
import { parseAddress } from './address.js';
import type { Line } from './line.js';
import { importPeer } from './peer.js';

const KEEP_ALIVE_SECONDS = 15;

/** `prepare` runs before the first packet, since a stored session's messages follow the broker's greeting at once. */
export async function connectMqtt(
  line: Line,
  { url, username, password, version = 5, tls = {} }: MqttBroker,
  options: IClientOptions = {},
  prepare?: (client: MqttClient) => void,
): Promise<MqttClient> {
  const address = parseAddress('mqtt', url);
  if (!address) throw new Error('The URL of the MQTT broker cannot be read');
  const mqtt = await importPeer('mqtt', () => import('mqtt'));
  line.signal.throwIfAborted();
  const dial = (): MqttClient['stream'] =>
    line.dial(address, address.isSecure ? tls : undefined).on('error', line.end);
  const client = new mqtt.MqttClient(dial, {
    ...options,
    username,
    password,
    protocolVersion: version === 5 ? 5 : 4,
    keepalive: KEEP_ALIVE_SECONDS,
    connectTimeout: MESSAGING_LIMITS.connectMs,
    reconnectPeriod: 0,
    resubscribe: false,
  });
  client.on('error', line.end);
  client.on('disconnect', ({ reasonCode = 0 }) =>
    line.end(new Error(`The broker ended the connection with reason code ${reasonCode}`)),
  );
  client.on('close', () => line.end(new Error('The broker closed the connection')));
  line.atClose(() => client.endAsync(!client.connected));
  prepare?.(client);
  await line.during(new Promise((resolve) => client.once('connect', resolve)));
  return client;
}
