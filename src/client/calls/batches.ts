import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Batch,
  type BatchOptions,
  type BatchOutcome,
  type BatchPreview,
  type BatchRequest,
  type BatchSelection,
  type IncidentGroup,
  type IncidentGroupQuery,
  type OutcomeQuery,
  type Repair,
  type SearchQuery,
  type SearchResult,
  toVariables,
} from '../../protocol/index.js';
import type { Caller } from './caller.js';

const WATCH_GAP_MS_MIN = 10;
const WATCH_GAP_MS_MAX = 250;

export interface WatchOptions {
  /** Called with each reading, the last one too. */
  onProgress?: (batch: Batch) => void;
  /** Ends the watch, and not the batch. */
  signal?: AbortSignal;
}

export interface BatchCalls {
  /** Counts the instances and changes nothing. With a repair, it also refuses one that `createBatch` would. */
  previewBatch(selection: BatchSelection, repair?: Repair): Promise<BatchPreview>;
  /** Resolves once the batch is on disk. It runs on the server, and outlives this client and a restart. */
  createBatch(selection: BatchSelection, repair: Repair, options?: BatchOptions): Promise<Batch>;
  getBatch(key: string): Promise<Batch>;
  /** The repair and the filter that it was created with. */
  getBatchRequest(key: string): Promise<BatchRequest>;
  /** Resolves when the batch has ended or is paused. */
  watchBatch(key: string, options?: WatchOptions): Promise<Batch>;
  searchBatches(query?: SearchQuery<Batch>): Promise<SearchResult<Batch>>;
  /** In the order of the instances' keys. */
  searchBatchOutcomes(key: string, query?: OutcomeQuery): Promise<SearchResult<BatchOutcome>>;
  pauseBatch(key: string, options?: { reason?: string }): Promise<Batch>;
  resumeBatch(key: string, options?: { reason?: string }): Promise<Batch>;
  /** What has been repaired stays so. */
  cancelBatch(key: string, options?: { reason?: string }): Promise<Batch>;
  /** The open incidents by cause, the largest group first. */
  getIncidentGroups(query?: IncidentGroupQuery): Promise<IncidentGroup[]>;
}

function isAtRest({ state, endDate, isSelecting, runningCount }: Batch): boolean {
  return endDate !== null || (state === 'PAUSED' && !isSelecting && runningCount === 0);
}

export function batchCalls(call: Caller): BatchCalls {
  return {
    previewBatch: async (selection, repair) =>
      call('previewBatch', { ...selection, repair: repair && (toVariables(repair) as Repair) }),
    createBatch: async (selection, repair, options) =>
      call('createBatch', { ...options, ...selection, repair: toVariables(repair) as Repair }),
    getBatch: (key) => call('getBatch', { key }),
    getBatchRequest: (key) => call('getBatchRequest', { key }),
    async watchBatch(key, { onProgress, signal } = {}) {
      for (let gapMs = WATCH_GAP_MS_MIN; ; gapMs = Math.min(2 * gapMs, WATCH_GAP_MS_MAX)) {
        const batch = await call('getBatch', { key });
        onProgress?.(batch);
        if (isAtRest(batch)) return batch;
        await sleep(gapMs, undefined, { signal });
      }
    },
    searchBatches: (query = {}) => call('searchBatches', query),
    searchBatchOutcomes: (key, query) => call('searchBatchOutcomes', { ...query, key }),
    pauseBatch: (key, options) => call('pauseBatch', { ...options, key }),
    resumeBatch: (key, options) => call('resumeBatch', { ...options, key }),
    cancelBatch: (key, options) => call('cancelBatch', { ...options, key }),
    getIncidentGroups: (query = {}) => call('getIncidentGroups', query),
  };
}
