import type { Line } from '../../connectors/public.js';
import type { Delivery } from '../delivery.js';

/** What a listener is handed for one connection. It listens until the line ends, and ends the line on any failure. */
export interface Listening<Origin> {
  /** With its secrets filled in. */
  readonly origin: Origin;
  /** Its name at the broker. */
  readonly subscriber: string;
  readonly line: Line;
  /** Whether the source has an expression for delivery ids, and so ignores the listener's. */
  readonly hasOwnIds: boolean;
  /** What was last remembered. */
  readonly memory: unknown;
  readonly remember: (memory: object) => Promise<void>;
  /** Acknowledge when this resolves, and never before. */
  readonly take: (delivery: Delivery) => Promise<void>;
  /** Call once nothing that is published from now on can be missed. */
  readonly onListening: () => void;
}
