// Commands that travel between partitions. They are journalled as they are, so their fields may only be added to.
import type { Variables } from '../protocol/index.js';

export interface Message {
  readonly key: string;
  readonly name: string;
  readonly correlationKey: string;
  readonly variables: Variables;
}

/** An instance's wait for a message, as the message's home knows it. */
export interface Subscriber {
  /** The subscription's key, which leads to its instance. */
  readonly key: string;
  readonly name: string;
  readonly processId: string;
  readonly processInstanceKey: string;
  /** Whether it ends with its first message. */
  readonly once: boolean;
}

/** To the home of a correlation key. */
export type ChannelLetter = { readonly tenant: string; readonly correlationKey: string } & (
  | { readonly kind: 'subscribe'; readonly subscriber: Subscriber }
  | { readonly kind: 'unsubscribe'; readonly key: string }
  /** The instance that a message with this key started has ended, so another may start. */
  | { readonly kind: 'unlock'; readonly processId: string }
  /** For the lock whose name is the correlation key. `key` is the section's token. */
  | { readonly kind: 'acquire'; readonly key: string; readonly processInstanceKey: string }
  /** Also withdraws a request. */
  | { readonly kind: 'release'; readonly key: string }
  /** The subscription had closed when the message came. */
  | { readonly kind: 'bounce'; readonly processId: string; readonly message: Message }
);

/** To the instance that `key` leads to. */
export type InstanceLetter = { readonly tenant: string; readonly key: string } & (
  | { readonly kind: 'correlate'; readonly processId: string; readonly message: Message }
  | { readonly kind: 'signal'; readonly name: string; readonly variables: Variables }
  | { readonly kind: 'grant' }
);

/** To the sender's own partition, which finds who waits. */
export interface Broadcast {
  readonly kind: 'broadcast';
  readonly tenant: string;
  readonly name: string;
  readonly variables: Variables;
}

export type Letter = ChannelLetter | InstanceLetter | Broadcast;
