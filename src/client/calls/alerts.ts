import { setTimeout as sleep } from 'node:timers/promises';
import {
  type AlertRule,
  type AlertRuleSettings,
  type Delivery,
  type DeliveryQuery,
  type FeedPage,
  type FeedQuery,
  type SavedAlertRule,
  TidemillError,
  type UnservedJobType,
} from '../../protocol/index.js';
import type { Caller } from './caller.js';

/** Short, since an abort and `close` both wait for the read in progress. */
const FOLLOW_WAIT_MS = 1000;
const RETRY_MS = 250;

export interface FeedOptions extends Omit<FeedQuery, 'until' | 'waitMs'> {
  /** Goes on for ever, through restarts of the server. Otherwise it ends at what was committed when it began. */
  follow?: boolean | undefined;
  /** Ends the loop without an error. */
  signal?: AbortSignal | undefined;
}

export interface AlertCalls {
  getAlertRules(): Promise<AlertRule[]>;
  getAlertRule(name: string): Promise<AlertRule>;
  /** Creates or replaces it. A signing secret that the server makes up is in this answer and no other. */
  setAlertRule(name: string, settings: AlertRuleSettings): Promise<SavedAlertRule>;
  /** Says whether there was one. */
  deleteAlertRule(name: string): Promise<boolean>;
  /** Tries once, and says how that went. */
  testAlertRule(name: string): Promise<Delivery>;
  /** Mails and webhook calls, newest first. */
  getDeliveries(query?: DeliveryQuery): Promise<{ items: Delivery[]; after: string | null }>;
  retryDelivery(id: string): Promise<Delivery>;
  /** A worker that left less than `graceMs` ago, by default 10,000, still counts. */
  getUnservedJobTypes(options?: { graceMs?: number | undefined }): Promise<UnservedJobType[]>;
  /** One page of committed events. */
  readFeed(query?: FeedQuery): Promise<FeedPage>;
  /** Page after page. Store a page's cursor with its events, and give it as `after` to go on. */
  feed(options?: FeedOptions): AsyncGenerator<FeedPage, void>;
}

/** A client that is closed says UNAVAILABLE too, but at once, and not after waiting for its server. */
function isPassing(error: unknown, waitedMs: number): boolean {
  if (!(error instanceof TidemillError)) return false;
  if (error.code === 'UNAVAILABLE') return waitedMs > FOLLOW_WAIT_MS;
  return error.code === 'DEADLINE_EXCEEDED' || error.code === 'RESOURCE_EXHAUSTED';
}

async function* pages(call: Caller, options: FeedOptions): AsyncGenerator<FeedPage, void> {
  const { follow = false, signal, ...query } = options;
  if (query.limit === 0) throw new TidemillError('INVALID_ARGUMENT', 'limit must be at least 1');
  // The start is fixed first, or each repeat of a read from `now` would move it.
  let after = (await call('readFeed', { ...query, limit: 0 })).cursor;
  let given = query.after;
  const end = follow
    ? { waitMs: FOLLOW_WAIT_MS }
    : { until: (await call('readFeed', { from: 'now', limit: 0 })).cursor };
  while (!signal?.aborted) {
    const began = performance.now();
    let page: FeedPage;
    try {
      page = await call('readFeed', { ...query, ...end, after });
    } catch (error) {
      if (!follow || !isPassing(error, performance.now() - began)) throw error;
      await sleep(RETRY_MS);
      continue;
    }
    after = page.cursor;
    if (after !== given) yield page;
    given = after;
    if (!follow && !page.hasMore) return;
  }
}

export function alertCalls(call: Caller): AlertCalls {
  return {
    getAlertRules: () => call('getAlertRules', {}),
    getAlertRule: (name) => call('getAlertRule', { name }),
    setAlertRule: (name, settings) => call('setAlertRule', { ...settings, name }),
    deleteAlertRule: async (name) => (await call('deleteAlertRule', { name })).wasDeleted,
    testAlertRule: (name) => call('testAlertRule', { name }),
    getDeliveries: (query = {}) => call('getDeliveries', query),
    retryDelivery: (id) => call('retryDelivery', { id }),
    getUnservedJobTypes: (options = {}) => call('getUnservedJobTypes', options),
    readFeed: (query = {}) => call('readFeed', query),
    feed: (options = {}) => pages(call, options),
  };
}
