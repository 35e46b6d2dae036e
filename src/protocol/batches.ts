// One repair over many instances, and the incidents that call for one.
import type { InstanceQuery } from './operations.js';
import type { Repair } from './repairs.js';
import type { IncidentType, ProcessInstance } from './resources.js';
import type { SearchQuery, SearchResult } from './search.js';

export type InstanceFilter = NonNullable<InstanceQuery['filter']>;

/** One of the two. A filter takes active instances only, and every listed key gets an outcome. */
export interface BatchSelection {
  filter?: InstanceFilter | undefined;
  keys?: string[] | undefined;
}

export interface BatchOptions {
  /** Kept in each instance's history and in the audit log. */
  reason?: string | undefined;
  /** At most this many instances a second. Default as many as the node has room for. */
  ratePerSecond?: number | undefined;
  /** Selects the instances, and repairs none until it is resumed. */
  paused?: boolean | undefined;
  /** A second request with the same key gives the first batch again. */
  idempotencyKey?: string | undefined;
}

export interface BatchPreview {
  /** Of active instances. */
  count: number;
  /** False if time ran out, so that `count` is a lower bound. A batch has no such bound. */
  isExact: boolean;
  /** The versions that most of them are on, largest first. */
  definitions: { processDefinitionKey: string; count: number }[];
  /** The oldest few. */
  sample: ProcessInstance[];
}

export type BatchState = 'RUNNING' | 'PAUSED' | 'COMPLETED' | 'CANCELED';

export interface Batch {
  batchKey: string;
  kind: Repair['kind'];
  state: BatchState;
  /** The instances are still being found, so `totalCount` is rising. None is repaired before all are. */
  isSelecting: boolean;
  totalCount: number;
  doneCount: number;
  refusedCount: number;
  /** Has no outcome yet, or was left by a cancellation. */
  notRunCount: number;
  /** Those of `notRunCount` that are in hand. They get their outcome even if the batch is paused or cancelled. */
  runningCount: number;
  ratePerSecond: number | null;
  username: string;
  reason: string | null;
  startDate: string;
  /** Once it is set, nothing changes any more. */
  endDate: string | null;
  tenantId: string;
}

export interface BatchRequest {
  repair: Repair;
  /** Null for a list of keys. */
  filter: InstanceFilter | null;
}

export interface BatchOutcome {
  processInstanceKey: string;
  outcome: 'DONE' | 'REFUSED' | 'NOT_RUN';
  /** Why it was refused. */
  reason: string | null;
  /** For a called instance: the caller in this batch whose repair reached it. */
  throughKey: string | null;
}

export interface OutcomeQuery {
  filter?: { outcome?: BatchOutcome['outcome'] | undefined };
  page?: { limit?: number | undefined; after?: string | undefined };
}

/** The open incidents of one process, element and type whose messages differ only in their data. */
export interface IncidentGroup {
  cause: string;
  incidentCount: number;
  instanceCount: number;
  processDefinitionId: string;
  elementId: string;
  errorType: IncidentType;
  /** Of one of them. */
  errorMessage: string;
  firstTime: string;
  lastTime: string;
}

export interface IncidentGroupQuery {
  processDefinitionId?: string | undefined;
  /** Default 100. */
  limit?: number | undefined;
}

interface BatchCommand {
  key: string;
  reason?: string;
}

export interface BatchOperations {
  /** With a repair, it also refuses one that `createBatch` would. */
  previewBatch(input: BatchSelection & { repair?: Repair | undefined }): BatchPreview;
  createBatch(input: BatchSelection & BatchOptions & { repair: Repair }): Batch;
  getBatch(input: { key: string }): Batch;
  getBatchRequest(input: { key: string }): BatchRequest;
  searchBatches(input: SearchQuery<Batch>): SearchResult<Batch>;
  searchBatchOutcomes(input: { key: string } & OutcomeQuery): SearchResult<BatchOutcome>;
  pauseBatch(input: BatchCommand): Batch;
  resumeBatch(input: BatchCommand): Batch;
  cancelBatch(input: BatchCommand): Batch;
  getIncidentGroups(input: IncidentGroupQuery): IncidentGroup[];
}
