// Brings channels into memory and lets them go. One with unwritten changes is always in memory.
import { decode } from '../protocol/index.js';
import type { ChannelName, Store } from '../store/index.js';
import { Channel, channelText, type Entry } from './channel.js';
import type { Partition } from './partition.js';

/** Only one load runs per partition at a time, so none can replace a channel that has changed meanwhile. */
export async function loadChannels(
  store: Store,
  partition: Partition,
  names: Iterable<ChannelName>,
): Promise<void> {
  const missing = new Map<string, Channel>();
  for (const name of names) {
    const text = channelText(name);
    if (!partition.channels.has(text)) missing.set(text, new Channel(name.tenant, name.correlationKey));
  }
  if (missing.size === 0) return;
  const rows = await store.loadChannels([...missing.values()]);
  const entries = rows.map((row) => ({ text: channelText(row), entry: decode(row.entry) as Entry }));
  for (const { text, entry } of entries.sort((a, b) => a.entry.order - b.entry.order))
    missing.get(text)?.put(entry);
  for (const [text, channel] of missing) partition.channels.set(text, channel);
}

export function passivateChannels(partition: Partition, idleBefore: number, now: number): void {
  for (const [text, channel] of partition.channels) {
    // A small one costs one row to load again, and there may be millions.
    const idle = channel.usedAt <= idleBefore || channel.entries.size < 2;
    if (idle && channel.changedAt <= partition.checkpointPosition) partition.channels.delete(text);
    else channel.dropExpired(now);
  }
}
