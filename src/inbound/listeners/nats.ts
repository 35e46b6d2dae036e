// Reads a JetStream stream through a durable pull consumer.
import type { ConsumerConfig, JsMsg } from '@nats-io/jetstream';
import { connectNats, type NatsLink } from '../../connectors/public.js';
import type { NatsOrigin } from '../../protocol/index.js';
import type { Delivery } from '../delivery.js';
import { SOURCE_LIMITS } from '../limits.js';
import type { Listening } from './listener.js';

const { inHandMax } = SOURCE_LIMITS;
const NANOS_PER_MS = 1e6;
/** After a crash, what was in hand comes again this much later. */
const ACK_WAIT_MS = 10_000;
const PULL_MS = 10_000;

async function ensureConsumer(link: NatsLink, origin: NatsOrigin, name: string): Promise<ConsumerConfig> {
  const { stream, subject = '', fromBeginning } = origin;
  const { AckPolicy, DeliverPolicy, JetStreamApiCodes, JetStreamApiError, jetstreamManager } = link.streams;
  const { consumers } = await jetstreamManager(link.connection);
  const { config } = await consumers.info(stream, name).catch((error: unknown) => {
    if (!(error instanceof JetStreamApiError) || error.code !== JetStreamApiCodes.ConsumerNotFound)
      throw error;
    return consumers.add(stream, {
      durable_name: name,
      ack_policy: AckPolicy.Explicit,
      ack_wait: ACK_WAIT_MS * NANOS_PER_MS,
      max_ack_pending: inHandMax,
      deliver_policy: fromBeginning ? DeliverPolicy.All : DeliverPolicy.New,
      ...(subject && { filter_subject: subject }),
    });
  });
  if (config.ack_policy !== AckPolicy.Explicit)
    throw new Error(`The consumer '${name}' must have the acknowledgement policy 'explicit'`);
  // A consumer that the user named keeps its own filter, unless the source gives one.
  if ((config.filter_subject ?? '') !== subject && (subject || origin.consumer === undefined))
    await consumers.update(stream, name, { filter_subject: subject });
  return config;
}

function deliveryOf({ subject, data, headers, info }: JsMsg): Delivery {
  const { stream, streamSequence: sequence, timestampNanos } = info;
  return {
    // With the time, since a stream that is made again counts from 1.
    id: `${stream}/${sequence}/${timestampNanos}`,
    topic: subject,
    body: data,
    headers: Object.fromEntries([...(headers ?? [])].map(([name, values]) => [name, values.join(', ')])),
    details: { sequence },
  };
}

export async function listenToNats({
  line,
  origin,
  subscriber,
  take,
  onListening,
}: Listening<NatsOrigin>): Promise<void> {
  const link = await connectNats(line, origin);
  const { ack_wait = ACK_WAIT_MS * NANOS_PER_MS } = await line.during(
    ensureConsumer(link, origin, subscriber),
  );
  const consumer = await line.during(
    link.streams.jetstream(link.connection).consumers.get(origin.stream, subscriber),
  );
  const messages = await consumer.consume({
    max_messages: inHandMax,
    expires: PULL_MS,
    abort_on_missing_resource: true,
  });
  void line.ended().then(() => messages.stop());
  const inHand = new Map<JsMsg, Promise<void>>();
  const tell = (say: () => void): void => {
    if (!link.connection.isClosed()) say();
  };
  // Keeps the server from sending again what is only held.
  const working = setInterval(
    () => {
      for (const message of inHand.keys()) tell(() => message.working());
    },
    ack_wait / NANOS_PER_MS / 3,
  );
  onListening();
  try {
    for await (const message of messages) {
      const settled = take(deliveryOf(message)).then(
        () => tell(() => message.ack()),
        () => tell(() => message.nak()),
      );
      inHand.set(
        message,
        settled.catch(line.end).finally(() => inHand.delete(message)),
      );
      if (inHand.size >= inHandMax) await Promise.race(inHand.values());
    }
    line.end(new Error('The server ended the subscription'));
  } catch (error) {
    line.end(error);
  }
  clearInterval(working);
  await Promise.all(inHand.values());
}
