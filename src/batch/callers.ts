import { type Kysely, sql } from 'kysely';
import { formatKey, parseKey, type Repair } from '../protocol/index.js';
import type { Tables } from '../store/index.js';

/** These act on an instance and on all that it has called. */
export function reachesCalled({ kind }: Repair): boolean {
  return kind === 'terminate' || kind === 'suspend' || kind === 'resume' || kind === 'retry';
}

/** For each of these that is a called instance, its callers from the outermost inwards. */
export async function callersOf(
  db: Kysely<Tables>,
  tenant: string,
  keys: readonly string[],
): Promise<Map<string, string[]>> {
  const parents = new Map<string, string>();
  const seen = new Set(keys);
  for (let level = keys; level.length > 0;) {
    const ids = level.flatMap((key) => parseKey(key)?.block ?? []);
    if (ids.length === 0) break;
    // By id alone, or a planner may prefer to read every called instance in the index of parents.
    const { rows } = await sql<{ id: number; tenant: string; parent_id: number | null }>`
      select id, tenant, parent_id from instance where id in (${sql.raw(ids.join(','))})`.execute(db);
    const unseen: string[] = [];
    for (const row of rows) {
      if (row.parent_id === null || row.tenant !== tenant) continue;
      const parent = formatKey(row.parent_id, 0);
      parents.set(formatKey(row.id, 0), parent);
      if (!seen.has(parent)) unseen.push(parent);
      seen.add(parent);
    }
    level = unseen;
  }
  const callers = new Map<string, string[]>();
  for (const key of keys) {
    const chain: string[] = [];
    for (let caller = parents.get(key); caller !== undefined; caller = parents.get(caller))
      chain.push(caller);
    if (chain.length > 0) callers.set(key, chain.reverse());
  }
  return callers;
}
