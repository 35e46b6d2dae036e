import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Letter } from '../engine/index.js';
import { parseKey, partitionOf, type TidemillError } from '../protocol/index.js';
import type { ChannelName } from '../store/index.js';
import { channelText } from './channel.js';
import type { Committer } from './committer.js';
import type { Environment } from './environment.js';
import { hashText } from './hash.js';
import type { Partition } from './partition.js';
import type { Reply } from './reply.js';

const BATCH_SIZE = 500;
/** A reply waits for the letters that its command sent, and for theirs, this far. A chain may have no end. */
const CAUSE_DEPTH_MAX = 6;

/** Something for a partition to do in its turn. */
export interface Errand {
  /** Channels are loaded for a whole batch at once. */
  readonly channel?: ChannelName;
  /** Starts to load what it will need. */
  prefetch?(): void;
  /** Does all of it in one commit, or gives a promise after which to try again. */
  attempt(): Promise<unknown> | undefined;
  fail?(error: TidemillError): void;
}

export interface Courier {
  errandFor(letter: Letter, partition: Partition): Errand;
  loadChannels(partition: Partition, names: ChannelName[]): Promise<void>;
}

class Cause {
  pending = 0;
  readonly replies: Reply<undefined>[] = [];
}

interface Queued {
  readonly errand: Errand;
  readonly cause: Cause | undefined;
  readonly depth: number;
  readonly from?: { readonly source: Partition; readonly sequence: number };
}

/**
 * Carries letters between partitions. A letter is journalled with the command that sent it, and delivered in
 * order, at least once. Its receiver journals its number with its effect, and so drops a repeat.
 */
export class Post {
  /** Letters and errands that wait. */
  size = 0;
  private readonly queues = new Map<Partition, Queued[]>();
  private readonly causes = new Set<Cause>();
  /** Of the command or errand that is running. */
  private cause: Cause | undefined;
  private depth = 0;
  private failure: TidemillError | undefined;

  constructor(
    private readonly environment: Environment,
    private readonly committer: Committer,
    private readonly partitions: readonly Partition[],
    private readonly courier: Courier,
  ) {}

  /** Call once, for what recovery found in the outboxes. */
  resend(): void {
    for (const source of this.partitions) {
      for (const [sequence, letter] of source.outbox) this.carry(source, sequence, letter);
    }
  }

  homeOf(name: ChannelName): Partition {
    return this.partitions[hashText(channelText(name)) % this.partitions.length] as Partition;
  }

  send(source: Partition, letter: Letter): void {
    const sequence = source.letterCount + 1;
    source.note({ type: 'LetterSent', sequence, letter });
    this.committer.touch(source);
    this.carry(source, sequence, letter);
  }

  /** Queues a client's request behind the letters already on their way to the partition. */
  queue(partition: Partition, errand: Errand): void {
    this.push(partition, { errand, cause: undefined, depth: 0 });
  }

  /** Replies once the letters of the command that has just run have been delivered, and all of it is on disk. */
  after(reply: Reply<undefined>): void {
    const { cause } = this;
    this.cause = undefined;
    if (cause && this.causes.has(cause)) cause.replies.push(reply);
    else this.committer.after(reply);
  }

  stop(failure: TidemillError): void {
    this.failure = failure;
    for (const { errand } of [...this.queues.values()].flat()) errand.fail?.(failure);
    for (const { replies } of this.causes) for (const reply of replies) reply(failure, undefined);
    this.causes.clear();
    this.queues.clear();
  }

  private targetOf(letter: Letter, source: Partition): Partition {
    if (letter.kind === 'broadcast') return source;
    if ('correlationKey' in letter) return this.homeOf(letter);
    return this.partitions[partitionOf(parseKey(letter.key)?.block ?? 0)] as Partition;
  }

  private carry(source: Partition, sequence: number, letter: Letter): void {
    const target = this.targetOf(letter, source);
    const cause = this.depth < CAUSE_DEPTH_MAX ? (this.cause ??= new Cause()) : undefined;
    if (cause && cause.pending++ === 0) this.causes.add(cause);
    this.push(target, {
      errand: this.courier.errandFor(letter, target),
      cause,
      depth: this.depth + 1,
      from: { source, sequence },
    });
  }

  private push(partition: Partition, queued: Queued): void {
    if (this.failure) return queued.errand.fail?.(this.failure);
    this.size++;
    if (this.queues.get(partition)?.push(queued)) return;
    const queue = [queued];
    this.queues.set(partition, queue);
    // Not at once: the sender is in the middle of its own command.
    queueMicrotask(() => void this.work(partition, queue).catch(this.environment.fail));
  }

  private async work(partition: Partition, queue: Queued[]): Promise<void> {
    while (queue.length > 0) {
      const batch = queue.slice(0, BATCH_SIZE);
      for (const { errand } of batch) errand.prefetch?.();
      await this.courier.loadChannels(
        partition,
        batch.flatMap(({ errand }) => errand.channel ?? []),
      );
      for (const queued of batch) {
        for (let wait; !this.failure && (wait = this.deliver(partition, queued));) await wait;
        if (this.failure) return;
      }
      queue.splice(0, batch.length);
      if (queue.length > 0) await nextTurn();
    }
    this.queues.delete(partition);
  }

  private deliver(
    partition: Partition,
    { errand, cause, depth, from }: Queued,
  ): Promise<unknown> | undefined {
    const source = from?.source.claim.partition ?? -1;
    if (!from || from.sequence > (partition.received.get(source) ?? 0)) {
      this.cause = cause;
      this.depth = depth;
      const wait = errand.attempt();
      this.cause = undefined;
      this.depth = 0;
      if (wait) return wait;
      if (from) partition.note({ type: 'LetterReceived', source, sequence: from.sequence });
      this.committer.touch(partition);
    }
    // Safe before the commit: the sender's checkpoint, which forgets the letter, waits for that commit.
    from?.source.outbox.delete(from.sequence);
    this.size--;
    if (cause && --cause.pending === 0) {
      this.causes.delete(cause);
      for (const reply of cause.replies.splice(0)) this.committer.after(reply);
    }
    return undefined;
  }
}
