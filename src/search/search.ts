import { setImmediate } from 'node:timers/promises';
import { visibleVariables } from '../engine/index.js';
import {
  type HistoryEntry,
  parseKey,
  type SearchResult,
  TidemillError,
  type Variables,
} from '../protocol/index.js';
import type { Definitions, Ownership } from '../runtime/index.js';
import type { Store } from '../store/index.js';
import { Collector } from './collector.js';
import { valueOf } from './fields.js';
import { type Filter, locatingKeys, matches, readFilter } from './filter.js';
import { historyOf } from './history.js';
import { readOrder } from './order.js';
import { type Found, type Page, readPage, toResult } from './page.js';
import type { SearchInput } from './query-schema.js';
import { Replay } from './replay.js';
import { INSTANCES } from './resources/instances.js';
import { scanInstances } from './scan.js';
import type { Searchable } from './searchable.js';
import { filterSql } from './sql-filter.js';
import { searchTable } from './sql-search.js';

export interface SearchLimits {
  /** Matches are counted up to here. */
  readonly countMax: number;
  /** A scan stops short after this long. */
  readonly scanMs: number;
  /** Scans at once. They run on the engine's thread. */
  readonly scansMax: number;
}

const DEFAULT_LIMITS: SearchLimits = { countMax: 10_000, scanMs: 2000, scansMax: 16 };

export interface SearchParts {
  readonly store: Store;
  readonly catalog: Definitions;
  readonly ownership: Ownership;
  readonly limits?: Partial<SearchLimits>;
}

function notFound(noun: string, key: string): TidemillError {
  return new TidemillError('NOT_FOUND', `There is no ${noun} with the key ${key}`);
}

/** What the instance table can decide of a filter, ahead of a scan. */
function instanceFilterOf<Item>(resource: Searchable<Item>, filter: Filter): Filter {
  if (resource.table === 'instance') return filter;
  const shared = filter.conditions
    .filter(({ field }) => field.ofInstance)
    .map((condition) => ({ ...condition, field: INSTANCES.fields[condition.name] ?? condition.field }));
  const active = readFilter(INSTANCES.fields, resource.needsActive?.(filter) ? { state: 'ACTIVE' } : {});
  return { conditions: [...shared, ...active.conditions], alternatives: [] };
}

/** Reads and searches. Each sees every write that was acknowledged before it began. */
export class Search {
  private readonly limits: SearchLimits;
  private scanCount = 0;

  constructor(private readonly parts: SearchParts) {
    this.limits = { ...DEFAULT_LIMITS, ...parts.limits };
  }

  async get<Item extends object>(resource: Searchable<Item>, tenant: string, key: string): Promise<Item> {
    const replay = await this.replay(tenant, key);
    const item = replay && resource.itemsOf(replay).find((other) => valueOf(other, resource.key) === key);
    if (!item) throw notFound(resource.noun, key);
    return item;
  }

  async history(tenant: string, key: string): Promise<HistoryEntry[]> {
    return historyOf(await this.replayInstance(tenant, key));
  }

  /** The variables of an instance's outermost scope. */
  async variables(tenant: string, key: string): Promise<Variables> {
    return visibleVariables((await this.replayInstance(tenant, key)).instance.root);
  }

  /** `input` must have passed the resource's `querySchema`. */
  async find<Item extends object>(
    resource: Searchable<Item>,
    tenant: string,
    input: SearchInput,
  ): Promise<SearchResult<Item>> {
    const page = readPage(readOrder(resource.fields, resource.age, input.sort), input.page);
    return toResult(
      page,
      await this.findPage(resource, tenant, input.filter ?? {}, page),
      this.limits.countMax,
    );
  }

  private async findPage<Item extends object>(
    resource: Searchable<Item>,
    tenant: string,
    given: Readonly<Record<string, unknown>>,
    page: Page,
  ): Promise<Found<Item>> {
    const { store, catalog: definitions, ownership } = this.parts;
    const { countMax, scanMs, scansMax } = this.limits;
    const { fields, table, historyFilters = {} } = resource;
    const filter = readFilter(fields, given);
    const tests = Object.entries(historyFilters).flatMap(([name, historyFilter]) =>
      given[name] ? (historyFilter.compile(given[name]) ?? []) : [],
    );
    const matchesOf = (replay: Replay): Item[] =>
      tests.every((test) => test(replay))
        ? resource.itemsOf(replay).filter((item) => matches(filter, item))
        : [];

    const keys = locatingKeys(filter);
    if (keys) return this.findByKeys(tenant, keys, matchesOf, page);
    await ownership.runtime.settle();
    if (table && tests.length === 0) {
      return searchTable(store.reads, { table, fields, where: filterSql(tenant, filter), page, countMax });
    }
    if (this.scanCount >= scansMax) {
      throw new TidemillError(
        'RESOURCE_EXHAUSTED',
        `${scansMax} searches are scanning already: try again shortly`,
      );
    }
    const where = filterSql(tenant, instanceFilterOf(resource, filter));
    this.scanCount++;
    try {
      return await scanInstances({ store, definitions, where, matchesOf, page, countMax, scanMs });
    } finally {
      this.scanCount--;
    }
  }

  private async findByKeys<Item extends object>(
    tenant: string,
    keys: readonly string[],
    matchesOf: (replay: Replay) => Item[],
    page: Page,
  ): Promise<Found<Item>> {
    const collector = new Collector<Item>(page);
    const blocksRead = new Set<number>();
    for (const key of keys) {
      const block = parseKey(key)?.block;
      if (block === undefined || blocksRead.has(block)) continue;
      if (blocksRead.size > 0) await setImmediate();
      const replay = await this.replay(tenant, key);
      if (!replay || blocksRead.has(replay.instance.id)) continue;
      for (const taken of [replay.instance.id, ...(replay.instance.blocks ?? [])]) blocksRead.add(taken);
      for (const item of matchesOf(replay)) collector.add(item);
    }
    return collector.found();
  }

  private async replayInstance(tenant: string, key: string): Promise<Replay> {
    const replay = await this.replay(tenant, key);
    if (replay?.instance.key !== key) throw notFound(INSTANCES.noun, key);
    return replay;
  }

  /** The instance that holds a key. */
  private async replay(tenant: string, key: string): Promise<Replay | undefined> {
    const history = await this.parts.ownership.runtime.readHistory(tenant, key);
    return history && new Replay(history.id, history.events, this.parts.catalog);
  }
}
