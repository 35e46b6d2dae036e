// A key is a block number followed by three decimal digits. An instance's id is the number of its first
// block, and a block number is `sequence * 256 + partition`, so a key leads to its owner without an index.

export const KEYS_PER_BLOCK = 1000;
export const PARTITION_COUNT_MAX = 256;

const SUFFIXES = Array.from({ length: KEYS_PER_BLOCK }, (_, offset) => String(offset).padStart(3, '0'));
const KEY = /^[1-9]\d{3,18}$/;

export interface KeyParts {
  readonly block: number;
  readonly offset: number;
}

/** Pass the block as text where it is used often: printing a large number is the slow part. */
export function formatKey(block: number | string, offset: number): string {
  return String(block) + (SUFFIXES[offset] as string);
}

/** Undefined for text that no key of an instance, or of anything in one, can be. */
export function parseKey(key: string): KeyParts | undefined {
  if (!KEY.test(key)) return undefined;
  const block = Number(key.slice(0, -3));
  return Number.isSafeInteger(block) ? { block, offset: Number(key.slice(-3)) } : undefined;
}

export function partitionOf(block: number): number {
  return block % PARTITION_COUNT_MAX;
}
