// Batch repairs. A batch's instances are numbered from 0 in the order of their keys, and run in that order.
import type { BatchState, Repair } from '../../protocol/index.js';

export interface BatchTable {
  key: string;
  tenant: string;
  kind: Repair['kind'];
  state: BatchState;
  /** While instances are still being found: the search, and where it carries on, as JSON. */
  selection: string | null;
  total_count: number;
  /** Those below it have an outcome. */
  finished_count: number;
  /** Those below it may have been repaired. It is stored first, so that they get an outcome whatever follows. */
  claimed_count: number;
  refused_count: number;
  rate: number | null;
  username: string;
  reason: string | null;
  start_time: number;
  end_time: number | null;
  /** Unique in the tenant: the idempotency key, or else the number of the request. */
  creation_id: string | null;
  /** The request that last paused, resumed or cancelled it. */
  command_id: string | null;
  /** The repair and the filter, encoded. */
  request: string;
}

export interface BatchChunkTable {
  batch_key: string;
  tenant: string;
  /** The number of its first instance. */
  position: number;
  first_key: string;
  refused_count: number;
  /** Separated by commas. */
  keys: string;
  /** JSON: by key, the outcomes that are more than "done". A step that has none leaves the row alone. */
  notes: string;
}

export interface BatchTables {
  batch: BatchTable;
  batch_chunk: BatchChunkTable;
}
