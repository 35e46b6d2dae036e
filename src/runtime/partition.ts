import { PARTITION_COUNT_MAX } from '../protocol/index.js';
import type { Claim, StartKey, StartKeyRow } from '../store/index.js';
import { Journal, PARTITION_OWNER } from './journal.js';
import { type Note, NOTE_CODEC } from './notes.js';
import { RequestTable } from './request-table.js';
import type { Resident } from './resident.js';

// Sequences follow the clock, so keys rise with time and a restored backup issues none again.
// From 2023 to 2084 this gives keys of 19 digits, with room for 16,000 a second on each partition.
const SEQUENCE_EPOCH = Date.UTC(2015, 0);
const SEQUENCE_TIME_MIN = Date.UTC(2023, 0);
const SEQUENCES_PER_MS = 16;

export function startKeyText({ tenant, processId, key }: StartKey): string {
  return `${tenant}\0${processId}\0${key}`;
}

/** The memory of one partition that this node owns. */
export class Partition {
  journal = new Journal();
  /** Of the last entry that was given to the store. */
  position = 0;
  checkpointPosition = 0;
  /** Whether the committer knows of unsealed records. */
  touched = false;
  sequence = 0;
  readonly residents = new Map<number, Resident>();
  /** The instance of each further block of keys, for those in memory. */
  readonly blocks = new Map<number, number>();
  /** The residents that have records in the journal. */
  unwritten: Resident[] = [];
  /** Idempotency keys that the store's index does not have yet. */
  readonly startKeys = new Map<string, StartKeyRow>();
  readonly requests = new RequestTable();

  constructor(readonly claim: Claim) {}

  takeBlock(): number {
    // The real clock, not the engine's, which may be pinned or set back.
    const byClock = (Math.max(Date.now(), SEQUENCE_TIME_MIN) - SEQUENCE_EPOCH) * SEQUENCES_PER_MS;
    this.sequence = Math.max(this.sequence + 1, byClock);
    return this.sequence * PARTITION_COUNT_MAX + this.claim.partition;
  }

  sawBlock(block: number): void {
    this.sequence = Math.max(this.sequence, Math.floor(block / PARTITION_COUNT_MAX));
  }

  /** Journals a note and applies it. The command that it belongs to has touched the partition already. */
  note(note: Note): void {
    const offset = this.journal.open(PARTITION_OWNER);
    NOTE_CODEC.write(this.journal.writer, note);
    this.journal.close(PARTITION_OWNER, offset);
    this.apply(note);
  }

  apply(note: Note): void {
    switch (note.type) {
      case 'SequenceReached':
        this.sequence = Math.max(this.sequence, note.sequence);
        break;
      case 'RequestSeen':
      case 'ClientSeen':
        this.requests.apply(note);
        break;
      case 'StartKeyTaken':
        this.startKeys.set(startKeyText(note), note);
        break;
    }
  }

  /** The notes that a checkpoint keeps in place of those in the journal. */
  *lastingNotes(): Generator<Note> {
    yield { type: 'SequenceReached', sequence: this.sequence };
    yield* this.requests.compact(Date.now());
  }
}
