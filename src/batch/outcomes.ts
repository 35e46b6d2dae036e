import type { Kysely } from 'kysely';
import {
  type Batch,
  type BatchOutcome,
  type OutcomeQuery,
  type SearchResult,
  TidemillError,
} from '../protocol/index.js';
import type { Tables } from '../store/index.js';
import { CHUNK_SIZE, chunkOf, keysBetween } from './chunks.js';

const PAGE_LIMIT_DEFAULT = 100;
const CHUNKS_PER_READ = 20;

type Outcome = BatchOutcome['outcome'];

/** Each with its position, from `from` on. `batch` says how far it had got, so a page agrees with its counts. */
async function* outcomesOf(
  db: Kysely<Tables>,
  batch: Batch,
  wanted: Outcome | undefined,
  from: number,
): AsyncGenerator<[number, BatchOutcome][]> {
  const finishedCount = batch.doneCount + batch.refusedCount;
  const first = wanted === 'NOT_RUN' ? Math.max(from, finishedCount) : from;
  const end = wanted === 'DONE' || wanted === 'REFUSED' ? finishedCount : batch.totalCount;
  const candidates = db
    .selectFrom('batch_chunk')
    .selectAll()
    .where('batch_key', '=', batch.batchKey)
    .where('position', '<', end)
    .$if(wanted === 'REFUSED', (query) => query.where('refused_count', '>', 0))
    .$if(wanted === 'DONE', (query) => query.where('refused_count', '<', CHUNK_SIZE))
    .orderBy('position')
    .limit(CHUNKS_PER_READ);
  for (let after: number | undefined = first - CHUNK_SIZE; after !== undefined;) {
    const rows: Tables['batch_chunk'][] = await candidates.where('position', '>', after).execute();
    for (const chunk of rows.map(chunkOf)) {
      const outcomes = keysBetween(chunk, first, end).map((key, index): [number, BatchOutcome] => {
        const position = Math.max(first, chunk.position) + index;
        const isRun = position < finishedCount;
        const { reason = null, throughKey = null } = (isRun ? chunk.notes[key] : undefined) ?? {};
        const outcome = isRun ? (reason === null ? 'DONE' : 'REFUSED') : 'NOT_RUN';
        return [position, { processInstanceKey: key, outcome, reason, throughKey }];
      });
      yield outcomes.filter(([, { outcome }]) => outcome === (wanted ?? outcome));
    }
    after = rows[CHUNKS_PER_READ - 1]?.position;
  }
}

/** A cursor is an instance's position in the batch. */
export async function readOutcomes(
  db: Kysely<Tables>,
  batch: Batch,
  { filter = {}, page: { limit = PAGE_LIMIT_DEFAULT, after } = {} }: OutcomeQuery,
): Promise<SearchResult<BatchOutcome>> {
  if (after !== undefined && !/^\d{1,15}$/.test(after))
    throw new TidemillError('INVALID_ARGUMENT', 'page.after is not a cursor of this search');
  const found: [number, BatchOutcome][] = [];
  for await (const more of outcomesOf(db, batch, filter.outcome, Number(after ?? -1) + 1)) {
    found.push(...more.slice(0, limit - found.length));
    if (found.length === limit) break;
  }
  const counts = { DONE: batch.doneCount, REFUSED: batch.refusedCount, NOT_RUN: batch.notRunCount };
  return {
    items: found.map(([, outcome]) => outcome),
    page: {
      totalItems: filter.outcome ? counts[filter.outcome] : batch.totalCount,
      hasMoreTotalItems: batch.isSelecting,
      startCursor: found[0]?.[0].toString() ?? null,
      endCursor: found.at(-1)?.[0].toString() ?? null,
    },
  };
}
