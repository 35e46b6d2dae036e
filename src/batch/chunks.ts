// The rows that hold a batch's keys, and what became of each.
import type { Kysely } from 'kysely';
import type { BatchChunkTable, Tables } from '../store/index.js';

export const CHUNK_SIZE = 500;

/** An outcome that is more than "done". */
export interface Note {
  readonly reason?: string;
  readonly throughKey?: string;
}

export interface Chunk {
  readonly position: number;
  readonly keys: string[];
  readonly notes: Record<string, Note | undefined>;
}

/** By value, so a called instance comes after its callers. */
export const compareKeys = (a: string, b: string): number =>
  a.length - b.length || (a < b ? -1 : Number(a > b));

export function chunkOf({ position, keys, notes }: BatchChunkTable): Chunk {
  return { position, keys: keys.split(','), notes: JSON.parse(notes) as Chunk['notes'] };
}

export async function addChunks(
  db: Kysely<Tables>,
  batch: { key: string; tenant: string },
  position: number,
  keys: readonly string[],
): Promise<void> {
  const rows: BatchChunkTable[] = [];
  for (let index = 0; index < keys.length; index += CHUNK_SIZE) {
    rows.push({
      batch_key: batch.key,
      tenant: batch.tenant,
      position: position + index,
      first_key: keys[index] as string,
      refused_count: 0,
      keys: keys.slice(index, index + CHUNK_SIZE).join(','),
      notes: '{}',
    });
  }
  if (rows.length > 0) await db.insertInto('batch_chunk').values(rows).execute();
}

/** The chunks that hold the instances from `from` up to `to`, and perhaps some before. */
export async function readChunks(
  db: Kysely<Tables>,
  batchKey: string,
  from: number,
  to: number,
): Promise<Chunk[]> {
  const rows = await db
    .selectFrom('batch_chunk')
    .selectAll()
    .where('batch_key', '=', batchKey)
    .where('position', '>', from - CHUNK_SIZE)
    .where('position', '<', to)
    .orderBy('position')
    .execute();
  return rows.map(chunkOf);
}

export function keysBetween({ position, keys }: Chunk, from: number, to: number): string[] {
  return keys.slice(Math.max(0, from - position), Math.max(0, to - position));
}

export async function addNotes(
  db: Kysely<Tables>,
  batchKey: string,
  chunks: readonly Chunk[],
  added: ReadonlyMap<string, Note>,
): Promise<void> {
  for (const { position, keys, notes: earlier } of chunks) {
    const noted = keys.filter((key) => added.has(key));
    if (noted.length === 0) continue;
    const notes = { ...earlier, ...Object.fromEntries(noted.map((key) => [key, added.get(key)])) };
    const refusedCount = Object.values(notes).filter((note) => note?.reason !== undefined).length;
    await db
      .updateTable('batch_chunk')
      .set({ notes: JSON.stringify(notes), refused_count: refusedCount })
      .where('batch_key', '=', batchKey)
      .where('position', '=', position)
      .execute();
  }
}

/** Those of `wanted` that are among the batch's first `finishedCount` instances, and were not refused. */
export async function doneAmong(
  db: Kysely<Tables>,
  batchKey: string,
  finishedCount: number,
  wanted: ReadonlySet<string>,
): Promise<Set<string>> {
  const done = new Set<string>();
  if (wanted.size === 0 || finishedCount === 0) return done;
  const ofBatch = db.selectFrom('batch_chunk').where('batch_key', '=', batchKey);
  const starts = await ofBatch
    .select(['position', 'first_key'])
    .where('position', '<', finishedCount)
    .orderBy('position')
    .execute();
  const positions = new Set<number>();
  let index = -1;
  for (const key of [...wanted].sort(compareKeys)) {
    for (let next; (next = starts[index + 1]) && compareKeys(next.first_key, key) <= 0;) index++;
    const start = starts[index];
    if (start) positions.add(start.position);
  }
  for (const position of positions) {
    const chunk = chunkOf(
      await ofBatch.selectAll().where('position', '=', position).executeTakeFirstOrThrow(),
    );
    for (const key of keysBetween(chunk, 0, finishedCount))
      if (wanted.has(key) && chunk.notes[key]?.reason === undefined) done.add(key);
  }
  return done;
}
