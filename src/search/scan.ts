// A page of items that only the instances' histories hold.
import { setImmediate } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Catalog } from '../catalog/index.js';
import { type Event, EVENT_CODEC } from '../engine/index.js';
import { formatKey, KEYS_PER_BLOCK, parseKey } from '../protocol/index.js';
import type { Store, StoredInstance } from '../store/index.js';
import { Collector } from './collector.js';
import { badCursor } from './cursor.js';
import { valueOf } from './fields.js';
import type { Found, Page } from './page.js';
import { Replay } from './replay.js';
import { allOf, type Sql } from './sql-filter.js';

const BATCH_SIZE = 64;
/** The longest that folding keeps commits and requests waiting, unless one history alone takes longer. */
const TURN_MS = 2;

export interface Scan<Item> {
  readonly store: Store;
  readonly catalog: Catalog;
  /** Which instances to read. */
  readonly where: Sql;
  readonly matchesOf: (replay: Replay) => Item[];
  readonly page: Page;
  readonly countMax: number;
  readonly scanMs: number;
}

/** The matches in one history, by the key of their process instance. */
async function readMatches<Item extends object>(
  { catalog, matchesOf }: Scan<Item>,
  { id, chunks }: StoredInstance,
): Promise<Map<unknown, Item[]>> {
  const events: Event[] = [];
  for (const chunk of chunks) EVENT_CODEC.read(chunk, events);
  const groups = new Map<unknown, Item[]>();
  for (const item of matchesOf(await Replay.of(id, events, catalog))) {
    const key = valueOf(item, 'processInstanceKey');
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Each process instance in turn. A called one is in its root's history, which is folded once for all near it. */
async function* instances<Item extends object>(
  scan: Scan<Item>,
  descending: boolean,
  firstId: number | undefined,
): AsyncGenerator<{ id: number; items: Item[] }> {
  const { store, where } = scan;
  const sign = sql.raw(descending ? '<' : '>');
  const read = new Map<number, Map<unknown, Item[]>>();
  let rest = firstId === undefined ? where : allOf([where, sql`id ${sign}= ${firstId}`]);
  for (;;) {
    const { rows } = await sql<{ id: number; root: number }>`
      select id, coalesce(root_id, id) as root from instance where ${rest}
      order by id ${sql.raw(descending ? 'desc' : 'asc')} limit ${sql.lit(BATCH_SIZE)}`.execute(store.reads);
    const roots = new Set(rows.map(({ root }) => root));
    for (const root of read.keys()) if (!roots.delete(root)) read.delete(root);
    const stored = roots.size === 0 ? [] : await store.loadInstances([...roots], { whole: true });
    let turnEnd = performance.now() + TURN_MS;
    for (const { id, root } of rows) {
      const history = read.has(root) ? undefined : stored.find((other) => other.id === root);
      if (history) read.set(root, await readMatches(scan, history));
      yield { id, items: read.get(root)?.get(formatKey(id, 0)) ?? [] };
      if (performance.now() < turnEnd) continue;
      await setImmediate();
      turnEnd = performance.now() + TURN_MS;
    }
    if (rows.length < BATCH_SIZE) return;
    rest = allOf([where, sql`id ${sign} ${rows.at(-1)?.id}`]);
  }
}

/** An order that is led by the instance lets the scan begin at the cursor, and a later one carry on. */
async function scanInOrder<Item extends object>(scan: Scan<Item>, descending: boolean): Promise<Found<Item>> {
  const { page, countMax } = scan;
  const { cursor, isBackward } = page;
  const firstId = cursor && parseKey(String(cursor.place[0]))?.block;
  if (cursor && firstId === undefined) throw badCursor();
  const known = (isBackward ? cursor?.countFrom : cursor?.countUpTo) ?? 0;
  const collector = new Collector<Item>(page);
  const deadline = performance.now() + scan.scanMs;
  let lastId: number | undefined;
  let stoppedShort = false;
  for await (const { id, items } of instances(scan, descending, firstId)) {
    // The cursor's own instance is no progress, so time runs out only after another.
    const isLate = lastId !== undefined && lastId !== firstId && performance.now() > deadline;
    stoppedShort = isLate || (collector.isFull && known + collector.countAhead > countMax);
    if (stoppedShort) break;
    for (const item of items) collector.add(item);
    lastId = id;
  }
  const edge = stoppedShort && !collector.isFull ? lastId : undefined;
  // A key just past the last instance read, which no instance has.
  const resumeKey = edge && (descending ? formatKey(edge - 1, KEYS_PER_BLOCK - 1) : formatKey(edge, 1));
  return {
    items: collector.items(),
    count: known + collector.countAhead,
    countBehind: known + page.from,
    isPartial: stoppedShort || (isBackward && cursor?.isPartial === true),
    resumeAt: resumeKey ? page.order.map((_, index) => (index === 0 ? resumeKey : null)) : undefined,
  };
}

/** Any other order needs every match, and covers the newest instances if time runs out. */
async function scanAndSort<Item extends object>(scan: Scan<Item>): Promise<Found<Item>> {
  const collector = new Collector<Item>(scan.page);
  const deadline = performance.now() + scan.scanMs;
  let isLate = false;
  for await (const { items } of instances(scan, true, undefined)) {
    if (isLate) return { ...collector.found(), isPartial: true };
    for (const item of items) collector.add(item);
    isLate = performance.now() > deadline;
  }
  return collector.found();
}

export function scanInstances<Item extends object>(scan: Scan<Item>): Promise<Found<Item>> {
  const [first] = scan.page.direction;
  return first?.name === 'processInstanceKey' ? scanInOrder(scan, first.descending) : scanAndSort(scan);
}
