import type { ClientMessage, ServerMessage } from '../protocol/index.js';

export interface LinkEvents {
  message(message: ServerMessage): void;
  closed(reason: string): void;
}

/** One connection to a node. Messages arrive in order or not at all. */
export interface Link {
  send(message: ClientMessage): void;
  close(): void;
}

/** Rejects with a `TidemillError`. */
export type Dial = (events: LinkEvents) => Promise<Link>;
