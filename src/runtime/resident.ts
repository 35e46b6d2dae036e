import { ByteWriter, type Instance, type Listed } from '../engine/index.js';
import type { Handout } from './handout.js';
import type { Partition } from './partition.js';

/** An instance in memory, and where its history is: in the store, on its way there, or in the journal. */
export class Resident {
  chunkCount = 0;
  /** The chunk that the checkpoint in flight is writing. */
  writing: Uint8Array | undefined = undefined;
  /** Offsets of its records in the partition's journal. */
  records: number[] = [];
  /** Whether the last checkpoint passed over it. */
  carried = false;
  /** Incidents, user tasks and called processes whose rows are out of date. */
  changed: Set<Listed> | undefined = undefined;
  storedBlockCount = 0;
  snapshotBytes = 0;
  /** What loading costs beyond the snapshot, in bytes. */
  replayCost = 0;

  /** The latest leased job that has not been described. */
  handout: Handout | undefined = undefined;
  /** By the monotonic clock, as of the last commit. */
  touchedAt = 0;
  /** No later than its earliest timer, lease end or back-off end. */
  alarmAt = Infinity;
  alarmIndex = -1;
  /** `broken`: a command threw halfway, and the state is being rebuilt. */
  status: 'ready' | 'broken' | 'evicted' = 'ready';

  /** It has ended, and only its history still has its variables. */
  isShed = false;

  constructor(
    readonly partition: Partition,
    public instance: Instance,
  ) {}

  get tenant(): string {
    return this.instance.root.definition.tenant;
  }

  addRecord(offset: number): void {
    const { records } = this;
    if (records.length === 0) this.partition.unwritten.push(this);
    if (records.at(-1) !== offset) records.push(offset);
  }

  /**
   * An instance that has ended stays until its checkpoint, and the heap grows to four times what is alive.
   * Not one that ended in its first commit, whose caller has yet to ask for the result, nor one with variables to index.
   */
  shed(): void {
    const { root, items } = this.instance;
    if (this.records.length < 2 || root.element.declarations) return;
    this.isShed = true;
    root.variables = undefined;
    items.clear();
  }

  /** A copy of the history that follows the stored chunks. */
  unstoredHistory(): Uint8Array {
    const history = new ByteWriter();
    if (this.writing) history.append(this.writing);
    this.partition.journal.copyEvents(this.records, history);
    return history.view();
  }
}
