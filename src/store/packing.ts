// Rows packed column by column into one buffer, each column in PostgreSQL's binary array format.
// PostgreSQL takes the columns as they are, and the SQLite thread gets the buffer without a copy.
import type { Column, ColumnType } from './bulk-writes.js';

export type Cell = number | string | Uint8Array | null;

const ELEMENT_OIDS: Record<ColumnType, number> = { integer: 20, text: 25, bytes: 17 };
const HEADER_BYTES = 20;
const LENGTH_BYTES = 4;
const INTEGER_BYTES = 8;
const NULL_LENGTH = -1;
const TWO_TO_32 = 2 ** 32;
const TEXT_BYTES_GUESS = 24;
/** Up to this length a loop copies text faster than a call into Node does. */
const SHORT_TEXT_LENGTH = 48;

/** Exact but for text, for which the buffer may have to grow. */
export function estimateBytes<Row>(column: Column<Row>, rows: readonly Row[]): number {
  let total = HEADER_BYTES + rows.length * LENGTH_BYTES;
  if (column.type === 'integer') return total + rows.length * INTEGER_BYTES;
  if (column.type === 'text') return total + rows.length * TEXT_BYTES_GUESS;
  for (const row of rows) total += column.read(row)?.length ?? 0;
  return total;
}

export class ColumnPacker {
  #bytes: Buffer<ArrayBuffer>;
  #view: DataView;
  #length = 0;

  /** Moves to a larger buffer if this one runs out. */
  constructor(buffer: ArrayBuffer) {
    this.#bytes = Buffer.from(buffer);
    this.#view = new DataView(buffer);
  }

  get buffer(): ArrayBuffer {
    return this.#bytes.buffer;
  }

  get length(): number {
    return this.#length;
  }

  pack<Row>(column: Column<Row>, rows: readonly Row[]): void {
    // One dimension, may hold nulls, the element type, the length, and the first index.
    this.#reserve(HEADER_BYTES);
    for (const field of [1, 1, ELEMENT_OIDS[column.type], rows.length, 1]) this.#putInt32(field);
    switch (column.type) {
      case 'integer':
        this.#reserve(rows.length * (LENGTH_BYTES + INTEGER_BYTES));
        for (const row of rows) this.#putInteger(column.read(row));
        return;
      case 'text':
        for (const row of rows) this.#putText(column.read(row));
        return;
      case 'bytes':
        for (const row of rows) this.#putBytes(column.read(row));
    }
  }

  #putInt32(value: number): void {
    this.#view.setInt32(this.#length, value);
    this.#length += 4;
  }

  #putInteger(value: number | null): void {
    if (value === null) {
      this.#putInt32(NULL_LENGTH);
      return;
    }
    const high = Math.floor(value / TWO_TO_32);
    this.#putInt32(INTEGER_BYTES);
    this.#putInt32(high);
    this.#putInt32((value - high * TWO_TO_32) | 0);
  }

  #putText(value: string | null): void {
    this.#reserve(LENGTH_BYTES + 3 * (value?.length ?? 0));
    if (value === null) {
      this.#putInt32(NULL_LENGTH);
      return;
    }
    const start = this.#length + LENGTH_BYTES;
    const size = this.#copyShortAscii(value, start) ? value.length : this.#bytes.write(value, start);
    this.#putInt32(size);
    this.#length += size;
  }

  #copyShortAscii(value: string, start: number): boolean {
    if (value.length > SHORT_TEXT_LENGTH) return false;
    const bytes = this.#bytes;
    for (let index = 0; index < value.length; index++) {
      const code = value.charCodeAt(index);
      if (code > 0x7f) return false;
      bytes[start + index] = code;
    }
    return true;
  }

  #putBytes(value: Uint8Array | null): void {
    this.#reserve(LENGTH_BYTES + (value?.length ?? 0));
    if (value === null) {
      this.#putInt32(NULL_LENGTH);
      return;
    }
    this.#putInt32(value.length);
    this.#bytes.set(value, this.#length);
    this.#length += value.length;
  }

  #reserve(size: number): void {
    if (this.#length + size <= this.#bytes.length) return;
    const grown = Buffer.allocUnsafeSlow(Math.ceil(1.5 * this.#bytes.length) + size);
    this.#bytes.copy(grown, 0, 0, this.#length);
    this.#bytes = grown;
    this.#view = new DataView(grown.buffer);
  }
}

/** Reads one packed column, a cell at a time. */
export class ColumnReader {
  readonly #type: ColumnType;
  readonly #bytes: Buffer;
  #offset: number;
  #lastText = '';
  #lastTextStart = 0;
  #lastTextSize = 0;

  constructor(type: ColumnType, bytes: Buffer, start: number) {
    this.#type = type;
    this.#bytes = bytes;
    this.#offset = start + HEADER_BYTES;
  }

  next(): Cell {
    const bytes = this.#bytes;
    const size = bytes.readInt32BE(this.#offset);
    const start = (this.#offset += LENGTH_BYTES);
    if (size === NULL_LENGTH) return null;
    this.#offset += size;
    switch (this.#type) {
      case 'integer':
        return bytes.readInt32BE(start) * TWO_TO_32 + bytes.readUInt32BE(start + 4);
      case 'text':
        return this.#text(start, size);
      case 'bytes':
        return new Uint8Array(bytes.buffer, bytes.byteOffset + start, size);
    }
  }

  // Tenants and process ids repeat from row to row, and comparing is cheaper than decoding.
  #text(start: number, size: number): string {
    const bytes = this.#bytes;
    let same = size === this.#lastTextSize;
    for (let index = size - 1; same && index >= 0; index--) {
      same = bytes[start + index] === bytes[this.#lastTextStart + index];
    }
    if (!same) {
      this.#lastText = bytes.toString('utf8', start, start + size);
      this.#lastTextStart = start;
      this.#lastTextSize = size;
    }
    return this.#lastText;
  }
}
