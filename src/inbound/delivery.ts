import { createHash } from 'node:crypto';

/** One message as it arrived, whatever brought it. */
export interface Delivery {
  /** The same for a redelivery, and for no other message of its source. */
  readonly id: string;
  readonly body: Uint8Array;
  readonly headers: Readonly<Record<string, string>>;
  /** For NATS, the subject. */
  readonly topic?: string | undefined;
  /** Further names for expressions, such as Kafka's `key`. */
  readonly details?: Readonly<Record<string, string | number | null>> | undefined;
}

/** Says that the message itself is at fault, so that waiting would not help. */
export class Unusable extends Error {}

export const digestOf = (content: string | Uint8Array): string =>
  createHash('sha256').update(content).digest('hex');

/** 128 bits. */
export const shortDigestOf = (content: string | Uint8Array): string => digestOf(content).slice(0, 32);

/** The values of a repeated header are joined, as in HTTP. */
export function flatHeaders(
  headers: Readonly<Record<string, string | Buffer | (string | Buffer)[] | undefined>> = {},
): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name, [value].flat().join(', ')]),
  );
}
