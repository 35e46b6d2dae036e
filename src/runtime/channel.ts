// The home of one correlation key: who waits for its messages, which are buffered, and what they have started.
// A lock has its queue at the home of its name.
import type { Message, Subscriber } from '../engine/index.js';
import type { ChannelName } from '../store/index.js';

/** `order` rises within a partition, and restores the order of arrival after a load. */
export type Entry = { readonly id: string; readonly order: number } & (
  | { readonly kind: 'subscriber'; readonly subscriber: Subscriber }
  | {
      readonly kind: 'message';
      readonly message: Message;
      readonly messageId?: string | undefined;
      readonly expiresAt: number;
      /** A process takes a message once, whichever of its instances or start events it goes to. */
      readonly takenBy: readonly string[];
    }
  /** An instance of this process, started by a message with this key, is running. */
  | { readonly kind: 'lock'; readonly processId: string }
  /** An atomic section holds the lock of this name, if its claim is the first, or else waits for it. */
  | { readonly kind: 'claim'; readonly key: string; readonly processInstanceKey: string }
);

export type LockClaim = Extract<Entry, { kind: 'claim' }>;
export type Buffered = Extract<Entry, { kind: 'message' }>;

export function channelText({ tenant, correlationKey }: ChannelName): string {
  return `${tenant}\0${correlationKey}`;
}

/** Each entry is filed under the groups that it is looked up by. */
function groupsOf(entry: Entry): string[] {
  if (entry.kind === 'claim') return ['claim'];
  if (entry.kind === 'lock') return [`lock\0${entry.processId}`];
  if (entry.kind === 'subscriber') return [`waits\0${entry.subscriber.name}\0${entry.subscriber.processId}`];
  const { message, messageId } = entry;
  return [
    `named\0${message.name}`,
    ...(messageId === undefined ? [] : [`id\0${message.name}\0${messageId}`]),
  ];
}

export class Channel implements ChannelName {
  readonly entries = new Map<string, Entry>();
  /** It may leave memory once a checkpoint has reached this journal position. */
  changedAt = 0;
  /** By the monotonic clock. */
  usedAt = performance.now();
  private readonly groups = new Map<string, Map<string, Entry>>();
  /** By message name. It may name processes that no longer wait. */
  private readonly waitingProcesses = new Map<string, Set<string>>();

  constructor(
    readonly tenant: string,
    readonly correlationKey: string,
  ) {}

  /** A changed entry keeps its place. */
  put(entry: Entry): void {
    this.entries.set(entry.id, entry);
    for (const name of groupsOf(entry))
      this.groups.set(name, (this.groups.get(name) ?? new Map<string, Entry>()).set(entry.id, entry));
    if (entry.kind !== 'subscriber') return;
    const { name, processId } = entry.subscriber;
    this.waitingProcesses.set(name, (this.waitingProcesses.get(name) ?? new Set<string>()).add(processId));
  }

  drop(id: string): void {
    const entry = this.entries.get(id);
    if (!entry) return;
    this.entries.delete(id);
    for (const name of groupsOf(entry)) {
      const group = this.groups.get(name);
      if (group?.delete(id) && group.size === 0) this.groups.delete(name);
    }
  }

  /** The store purges its own copies. */
  dropExpired(now: number): void {
    for (const entry of this.entries.values())
      if (entry.kind === 'message' && entry.expiresAt <= now) this.drop(entry.id);
  }

  processesWaitingFor(name: string): Iterable<string> {
    return this.waitingProcesses.get(name) ?? [];
  }

  /** The one that has waited longest. */
  subscriberOf(name: string, processId: string): Subscriber | undefined {
    const [entry] = this.group(`waits\0${name}\0${processId}`);
    return entry?.kind === 'subscriber' ? entry.subscriber : undefined;
  }

  lockOf(processId: string): Entry | undefined {
    const [entry] = this.group(`lock\0${processId}`);
    return entry;
  }

  /** In the order of their arrival. */
  claims(): Iterable<LockClaim> {
    return this.group('claim') as Iterable<LockClaim>;
  }

  /** The oldest live message that the process has not had. */
  nextFor(name: string, processId: string, now: number): Buffered | undefined {
    for (const entry of this.group(`named\0${name}`) as Iterable<Buffered>) {
      if (entry.expiresAt > now && !entry.takenBy.includes(processId)) return entry;
    }
    return undefined;
  }

  hasMessageId(name: string, messageId: string, now: number): boolean {
    return [...(this.group(`id\0${name}\0${messageId}`) as Iterable<Buffered>)].some(
      ({ expiresAt }) => expiresAt > now,
    );
  }

  private group(name: string): Iterable<Entry> {
    return this.groups.get(name)?.values() ?? [];
  }
}
