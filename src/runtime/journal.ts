// A partition's records since its last checkpoint. A record is an owner (8 bytes), a length (4 bytes) and
// events. The owner is an instance's id, or 0 for the partition's own notes.
import { ByteWriter } from '../engine/index.js';

export const PARTITION_OWNER = 0;
const HEADER_BYTES = 12;

export class Journal {
  writer = new ByteWriter();
  /** Records before this offset belong to a commit, and no longer change. */
  private sealedLength = 0;
  private lastOffset = -1;
  private lastOwner = -1;

  get hasUnsealed(): boolean {
    return this.writer.length > this.sealedLength;
  }

  /** Gives the offset of the record that the next events go to: the last one, if it has the same owner. */
  open(owner: number): number {
    if (owner === this.lastOwner) return this.lastOffset;
    const { writer } = this;
    const offset = writer.length;
    writer.reserve(HEADER_BYTES);
    writer.bytes.writeDoubleLE(owner, offset);
    writer.length += HEADER_BYTES;
    return offset;
  }

  close(owner: number, offset: number): void {
    this.writer.bytes.writeUInt32LE(this.writer.length - offset - HEADER_BYTES, offset + 8);
    this.lastOwner = owner;
    this.lastOffset = offset;
  }

  /** Gives the records written since the last call. */
  seal(): Uint8Array {
    const records = this.writer.view(this.sealedLength);
    this.sealedLength = this.writer.length;
    this.lastOwner = -1;
    return records;
  }

  /** Appends the events of the records at these offsets to `target`. */
  copyEvents(offsets: readonly number[], target: ByteWriter): void {
    const { bytes } = this.writer;
    for (const offset of offsets) {
      const start = offset + HEADER_BYTES;
      target.append(bytes, start, start + bytes.readUInt32LE(offset + 8));
    }
  }
}

export function* recordsOf(source: Uint8Array): Generator<[owner: number, events: Uint8Array]> {
  const bytes = Buffer.from(source.buffer, source.byteOffset, source.length);
  for (let offset = 0; offset < bytes.length;) {
    const start = offset + HEADER_BYTES;
    const end = start + bytes.readUInt32LE(offset + 8);
    yield [bytes.readDoubleLE(offset), bytes.subarray(start, end)];
    offset = end;
  }
}
