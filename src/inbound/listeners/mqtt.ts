// Subscribes with QoS 1 in a session that the broker keeps while this node is away.
import type { IPublishPacket, MqttClient } from 'mqtt';
import { connectMqtt } from '../../connectors/public.js';
import type { MqttOrigin } from '../../protocol/index.js';
import { flatHeaders, shortDigestOf } from '../delivery.js';
import { SOURCE_LIMITS } from '../limits.js';
import type { Listening } from './listener.js';
import { freshId, type Receipt, Receipts } from './receipts.js';

const { inHandMax } = SOURCE_LIMITS;
const SESSION_SECONDS = 30 * 86_400;
const NO_RETAINED_MESSAGES = 2;
const PUBACK = 0x40;
/** The client reads one packet at a time and acknowledges it itself, unless it is answered with an error. */
const NOT_YET = new Error('The acknowledgement follows the commit');

interface Memory {
  readonly topics?: string[];
  readonly receipts?: Receipt[];
}

class Subscriber {
  private topics: string[];
  private readonly receipts: Receipts;
  private readonly arrived: IPublishPacket[] = [];
  /** Lets the client read on. */
  private resume: (() => void) | undefined;
  private draining: Promise<void> | undefined;
  private acknowledged: Receipt[] = [];
  /** The answer to a ping shows that the broker has read all that went before. */
  private beforePing: Receipt[] = [];

  constructor(private readonly listening: Listening<MqttOrigin>) {
    const { topics = [], receipts } = listening.memory as Memory;
    this.topics = topics;
    this.receipts = new Receipts(receipts);
  }

  attach(client: MqttClient): void {
    const { line } = this.listening;
    client.handleMessage = (packet, done) => {
      if (line.signal.aborted || this.arrived.push(packet) <= inHandMax) done(NOT_YET);
      else this.resume = () => done(NOT_YET);
      this.draining ??= this.drain(client).catch(line.end);
    };
    client.on('packetsend', ({ cmd }) => {
      if (cmd === 'pingreq') this.beforePing = this.acknowledged.splice(0);
    });
    client.on('packetreceive', ({ cmd }) => {
      if (cmd !== 'pingresp' || this.beforePing.length === 0) return;
      this.receipts.retire(this.beforePing.splice(0));
      this.save().catch(line.end);
    });
  }

  async subscribe(client: MqttClient): Promise<void> {
    const { topics, version } = this.listening.origin;
    // The session still has the subscriptions of an earlier definition.
    const stale = this.topics.filter((topic) => !topics.includes(topic));
    this.topics = [...stale, ...topics];
    await this.save();
    if (stale.length > 0) await client.unsubscribeAsync(stale);
    this.topics = topics;
    const grants = await client.subscribeAsync(topics, {
      qos: 1,
      ...(version !== 3 && { rh: NO_RETAINED_MESSAGES }),
    });
    const weak = grants.find(({ qos }) => qos !== 1);
    if (weak) throw new Error(`The broker does not grant QoS 1 for '${weak.topic}'`);
  }

  settled(): Promise<void> {
    return Promise.resolve(this.draining);
  }

  private save(): Promise<void> {
    return this.listening.remember({ topics: this.topics, receipts: this.receipts.all() } satisfies Memory);
  }

  private async drain(client: MqttClient): Promise<void> {
    // Lets the rest of what was read at once join the batch.
    await new Promise((resolve) => setImmediate(resolve));
    while (this.arrived.length > 0 && !this.listening.line.signal.aborted) {
      const packets = this.arrived.splice(0, inHandMax);
      const { resume } = this;
      this.resume = undefined;
      resume?.();
      await this.takeAll(client, packets);
    }
    this.draining = undefined;
  }

  private async takeAll(client: MqttClient, packets: readonly IPublishPacket[]): Promise<void> {
    const { take, hasOwnIds, line } = this.listening;
    const receipts = packets.map(({ messageId, topic, payload, dup }) =>
      messageId && !hasOwnIds
        ? this.receipts.issue(messageId, shortDigestOf(topic + shortDigestOf(payload)), dup)
        : undefined,
    );
    if (receipts.some(Boolean)) await this.save();
    const takings = packets.map(async ({ topic, payload, properties, retain }, index) => {
      // MQTT 3.1.1 sends a retained message again for each subscription. It is a state, not an event.
      if (retain) return;
      const id = receipts[index]?.[2] ?? freshId();
      await take({ id, topic, body: Buffer.from(payload), headers: flatHeaders(properties?.userProperties) });
    });
    for (const taking of takings) taking.catch(line.end);
    // The protocol wants acknowledgements in the order of arrival.
    for (const [index, { messageId }] of packets.entries()) {
      await takings[index];
      if (messageId) client.stream.write(Buffer.from([PUBACK, 2, messageId >> 8, messageId & 0xff]));
      const receipt = receipts[index];
      if (receipt) this.acknowledged.push(receipt);
    }
    this.acknowledged = this.acknowledged.slice(-2 * inHandMax);
  }
}

export async function listenToMqtt(listening: Listening<MqttOrigin>): Promise<void> {
  const { line, origin, subscriber: clientId, onListening } = listening;
  const subscriber = new Subscriber(listening);
  const properties = { sessionExpiryInterval: SESSION_SECONDS, receiveMaximum: inHandMax };
  const session = {
    clientId,
    clean: false,
    reschedulePings: false,
    ...(origin.version !== 3 && { properties }),
  };
  try {
    const client = await connectMqtt(line, origin, session, (made) => subscriber.attach(made));
    await line.during(subscriber.subscribe(client));
    onListening();
    await line.ended();
  } catch (error) {
    line.end(error);
  }
  await subscriber.settled();
}
