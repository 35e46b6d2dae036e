import { createHash } from 'node:crypto';
import { TidemillError } from '../../protocol/index.js';
import type { Store } from '../../store/index.js';

const CHECK_BYTES = 8;
const FORMAT = 1;

/** A row of the feed table that is partly read. */
export interface Within {
  readonly partition: number;
  readonly sequence: number;
  /** How many of its chunks are read, and how many events of the next. */
  chunkCount: number;
  eventCount: number;
}

export interface Cursor {
  /** For each partition, rows up to this sequence are read. */
  readonly sequences: number[];
  within: Within | undefined;
}

/** Not a secret. It catches damage, and a cursor of another tenant or store, which would skip events unnoticed. */
function checkOf(store: Store, tenant: string, payload: Uint8Array): Buffer {
  const hash = createHash('sha256').update(`${FORMAT}\0${store.id}\0${tenant}\0`).update(payload);
  return hash.digest().subarray(0, CHECK_BYTES);
}

export function writeCursor(store: Store, tenant: string, { sequences, within }: Cursor): string {
  const rest = within ? [within.partition, within.sequence, within.chunkCount, within.eventCount] : [];
  const numbers = [...sequences, ...rest];
  const payload = Buffer.alloc(numbers.length * 8);
  numbers.forEach((number, index) => payload.writeDoubleBE(number, index * 8));
  return Buffer.concat([payload, checkOf(store, tenant, payload)]).toString('base64url');
}

export function readCursor(store: Store, tenant: string, text: string): Cursor {
  const { partitionCount } = store;
  const bytes = Buffer.from(text, 'base64url');
  const payload = bytes.subarray(0, -CHECK_BYTES);
  const numbers = Array.from({ length: payload.length >> 3 }, (_, index) => payload.readDoubleBE(index * 8));
  const [partition = 0, sequence, chunkCount = 0, eventCount = 0] = numbers.slice(partitionCount);
  const isSound =
    bytes.subarray(-CHECK_BYTES).equals(checkOf(store, tenant, payload)) &&
    [partitionCount, partitionCount + 4].includes(numbers.length) &&
    numbers.every((number) => Number.isSafeInteger(number) && number >= 0) &&
    partition < partitionCount;
  if (!isSound)
    throw new TidemillError('INVALID_ARGUMENT', 'The cursor is damaged, or is of another tenant or store');
  const within = sequence === undefined ? undefined : { partition, sequence, chunkCount, eventCount };
  return { sequences: numbers.slice(0, partitionCount), within };
}
