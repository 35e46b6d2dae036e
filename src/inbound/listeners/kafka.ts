// Reads topics in a consumer group, and commits an offset only after the engine has committed all before it.
import type { EachBatchPayload, KafkaMessage } from 'kafkajs';
import { connectKafka, type KafkaLink } from '../../connectors/public.js';
import type { KafkaOrigin } from '../../protocol/index.js';
import { type Delivery, flatHeaders } from '../delivery.js';
import { SOURCE_LIMITS } from '../limits.js';
import type { Listening } from './listener.js';

/** After a crash, the group waits this long before it gives the partitions to the next node. */
const SESSION_MS = 10_000;
const REBALANCE_MS = 20_000;
const HEARTBEAT_MS = 2000;
const FETCH_WAIT_MS = 500;

interface Position {
  readonly topic: string;
  readonly partition: number;
  readonly offset: string;
}

/**
 * Where to begin in partitions for which the group has no offset. The ends are remembered from the first connection:
 * to ask for the latest each time would lose what came during a stop before the first commit.
 */
async function beginningsOf({ kafka }: KafkaLink, listening: Listening<KafkaOrigin>): Promise<Position[]> {
  const { origin, subscriber: groupId, memory, remember } = listening;
  const { topics, fromBeginning } = origin;
  if (fromBeginning) return [];
  const ends = ((memory as { ends?: Position[] }).ends ?? []).filter(({ topic }) => topics.includes(topic));
  const admin = kafka.admin();
  try {
    await admin.connect();
    for (const topic of topics.filter((name) => !ends.some((end) => end.topic === name)))
      for (const { partition, high } of await admin.fetchTopicOffsets(topic))
        ends.push({ topic, partition, offset: high });
    await remember({ ends });
    const committed = new Set(
      (await admin.fetchOffsets({ groupId, topics })).flatMap(({ topic, partitions }) =>
        partitions.filter(({ offset }) => offset !== '-1').map(({ partition }) => `${topic}/${partition}`),
      ),
    );
    return ends.filter(
      ({ topic, partition, offset }) => offset !== '0' && !committed.has(`${topic}/${partition}`),
    );
  } finally {
    await admin.disconnect();
  }
}

function deliveryOf(topic: string, partition: number, message: KafkaMessage): Delivery {
  const { key, value, headers, offset, timestamp } = message;
  return {
    // With the time, since a topic that is made again counts from 0.
    id: `${topic}/${partition}/${offset}/${timestamp}`,
    topic,
    body: value ?? new Uint8Array(),
    headers: flatHeaders(headers),
    details: { key: key?.toString() ?? null, partition, offset: Number(offset) },
  };
}

async function takeBatch({ take, line }: Listening<KafkaOrigin>, payload: EachBatchPayload): Promise<void> {
  const { topic, partition, messages } = payload.batch;
  // Keeps its place in the group while messages are held. The consumer learns of a failure by its own next heartbeat.
  const beating = setInterval(() => void payload.heartbeat().catch(() => undefined), HEARTBEAT_MS);
  try {
    for (let at = 0; at < messages.length && !line.signal.aborted; at += SOURCE_LIMITS.inHandMax) {
      const some = messages.slice(at, at + SOURCE_LIMITS.inHandMax);
      await Promise.all(some.map((message) => take(deliveryOf(topic, partition, message))));
      for (const { offset } of some) payload.resolveOffset(offset);
      await payload.heartbeat();
    }
  } catch (error) {
    if (!line.signal.aborted) throw error;
  } finally {
    clearInterval(beating);
  }
}

export async function listenToKafka(listening: Listening<KafkaOrigin>): Promise<void> {
  const { line, origin, subscriber: groupId, onListening } = listening;
  const link = await connectKafka(line, origin);
  const beginnings = await line.during(beginningsOf(link, listening));
  const consumer = link.kafka.consumer({
    groupId,
    sessionTimeout: SESSION_MS,
    rebalanceTimeout: REBALANCE_MS,
    heartbeatInterval: HEARTBEAT_MS,
    maxWaitTimeInMs: FETCH_WAIT_MS,
    allowAutoTopicCreation: false,
    retry: { retries: 3, restartOnFailure: () => Promise.resolve(false) },
  });
  line.atClose(() => consumer.disconnect());
  consumer.on(consumer.events.CRASH, ({ payload }) => line.end(payload.error));
  await line.during(consumer.connect());
  // From the beginning, so that a new partition or an offset that has expired skips nothing.
  await line.during(consumer.subscribe({ topics: origin.topics, fromBeginning: true }));
  const joined = consumer.run({
    eachBatchAutoResolve: false,
    eachBatch: (payload) => takeBatch(listening, payload),
  });
  for (const beginning of beginnings) consumer.seek(beginning);
  await line.during(joined);
  onListening();
  await line.ended();
}
