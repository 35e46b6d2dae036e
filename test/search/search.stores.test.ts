import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { embed, runOperation } from '../../src/gateway/index.js';
import { DEFAULT_TENANT, SILENT_LOGGER } from '../../src/protocol/index.js';
import { INCIDENTS, INSTANCES, JOBS, Search, VARIABLE_RECORDS } from '../../src/search/index.js';
import { type Node, openNode } from '../../src/server/index.js';
import { tasks } from '../support/bpmn.js';
import { freshStore } from '../support/stores.js';

const PRINCIPAL = { username: 'test', tenant: DEFAULT_TENANT };
const BUSINESS_IDS = ['a_1', 'ab1', 'A%1', undefined, 'a*1', 'é😀', undefined, 'ab1', 'b!'];
let node: Node;
/** Newest first. Each business id has a finished instance, a waiting one and one with an incident. */
let keys: string[];

const call = (name: string, input: unknown, tenant = DEFAULT_TENANT) =>
  runOperation(node.services, { ...PRINCIPAL, tenant }, name, input);

/** Every instance is written, so searches need not wait for another checkpoint. */
function searchWith(limits = {}) {
  const { ownership, catalog } = node.services;
  const runtime = { settle: vi.fn(), readHistory: ownership.runtime.readHistory.bind(ownership.runtime) };
  const search = new Search({ store: node.store, catalog, ownership: { runtime }, limits });
  return (resource, query = {}) => search.find(resource, DEFAULT_TENANT, resource.querySchema.parse(query));
}
const find = (resource, query = {}) => searchWith()(resource, query);

beforeAll(async () => {
  node = await openNode({ ...(await freshStore()), partitionCount: 3 });
  await node.services.ownership.ready;
  const mill = embed(node.sessions, PRINCIPAL, { logger: SILENT_LOGGER });
  await mill.deploy([tasks('done', 'first', 'second'), tasks('waiting', 'never'), tasks('broken', 'break')]);
  for (const type of ['first', 'second']) mill.work(type, () => ({ [type]: true }));
  mill.work('break', () => Promise.reject(new Error('no line')), { backoffMs: 0 });
  keys = [];
  for (const [n, businessId] of BUSINESS_IDS.entries()) {
    const options = { businessId, tags: n % 2 ? ['odd', 'x_y'] : ['oddly'] };
    keys.push(
      (await mill.run('done', { n }, options)).key,
      (await mill.start('waiting', { n }, options)).key,
    );
    keys.push((await mill.start('broken', { n }, options)).key);
    await mill.result(keys.at(-1), { rejectOnIncident: true }).catch(() => undefined);
  }
  keys.sort().reverse();
  await mill.close();
  await node.services.ownership.runtime.settle();
});
afterAll(() => node.close());

describe('SQL and histories agree', () => {
  test.each([
    [{}, 27],
    [{ state: 'ACTIVE', hasIncident: false }, 9],
    [{ state: { $neq: 'ACTIVE' } }, 9],
    [{ state: { $like: '*TED' } }, 9],
    [{ businessId: { $like: 'a?1' } }, 12],
    [{ businessId: { $like: 'a_*' } }, 3],
    [{ businessId: { $like: '*%*' } }, 3],
    [{ businessId: { $like: 'a\\**' } }, 3],
    [{ businessId: { $like: '?!' } }, 3],
    [{ businessId: { $like: 'é?' } }, 3],
    [{ businessId: { $neq: 'ab1' } }, 21],
    [{ businessId: { $exists: false } }, 6],
    [{ businessId: { $in: [] } }, 0],
    [{ businessId: { $notIn: [] } }, 27],
    [{ businessId: { $gte: 'ab1', $lt: 'c' } }, 9],
    [
      { businessId: null, processDefinitionName: { $exists: false }, processDefinitionVersion: { $lte: 1 } },
      27,
    ],
    [{ endDate: { $gt: '2020-01-01T01:00:00+01:00' } }, 9],
    [{ processDefinitionKey: '9'.repeat(25) }, 0],
    [{ parentProcessInstanceKey: '1000' }, 0],
    [{ tags: ['odd'] }, 12],
    [{ tags: ['x_y', 'odd'], processDefinitionId: 'done' }, 4],
    [{ $or: [{ hasIncident: true }, { businessId: 'b!' }] }, 11],
  ])('on instances with %j', async (filter, count) => {
    const fromTable = await find(INSTANCES, { filter });
    const fromKeys = await find(INSTANCES, { filter: { ...filter, processInstanceKey: { $in: keys } } });
    const fromScan = await find(INSTANCES, {
      filter: { ...filter, variables: [{ name: 'n', value: { $exists: true } }] },
    });
    expect(fromTable.page).toMatchObject({ totalItems: count, hasMoreTotalItems: false });
    expect(fromKeys.items).toEqual(fromTable.items);
    expect(fromScan.items).toEqual(fromTable.items);
  });

  test('on incidents', async () => {
    const filter = { state: { $notIn: ['RESOLVED', 'PENDING'] }, errorMessage: { $like: '*line*' } };
    const { items } = await find(INCIDENTS, { filter });
    expect(items).toHaveLength(9);
    expect(
      (await find(INCIDENTS, { filter: { jobKey: { $in: items.map(({ jobKey }) => jobKey) } } })).items,
    ).toEqual(items);
  });
});

test('the newest comes first, and a missing value last in either order', async () => {
  expect((await find(INSTANCES)).items.map((item) => item.processInstanceKey)).toEqual(keys);
  const sorted = async (order: string) =>
    (
      await find(INSTANCES, { filter: { state: 'COMPLETED' }, sort: [{ field: 'businessId', order }] })
    ).items.map((item) => item.businessId);
  const ascending = ['A%1', 'a*1', 'a_1', 'ab1', 'ab1', 'b!', 'é😀'];
  expect(await sorted('ASC')).toEqual([...ascending, null, null]);
  expect(await sorted('DESC')).toEqual([...ascending.toReversed(), null, null]);
});

test('filters find jobs, variables, and instances by a variable', async () => {
  const countOf = async (resource, filter) => (await find(resource, { filter })).page.totalItems;
  expect(await countOf(JOBS, { state: 'CREATED' })).toBe(9);
  expect(await countOf(JOBS, { state: { $in: ['FAILED', 'COMPLETED'] } })).toBe(27);
  expect(await countOf(JOBS, { processDefinitionId: 'done', type: 'second' })).toBe(9);
  expect(await countOf(JOBS, { processInstanceKey: { $neq: keys[0] }, retries: { $gte: 0 } })).toBeLessThan(
    36,
  );
  expect(await countOf(VARIABLE_RECORDS, { name: 'n', value: { $in: ['1', '2'] } })).toBe(6);
  expect(
    await countOf(INSTANCES, {
      variables: [
        { name: 'n', value: '4' },
        { name: 'second', value: 'true' },
      ],
    }),
  ).toBe(1);
});

/** Follows the cursors to the end. */
async function walk(search, resource, query, way: 'after' | 'before', first = undefined) {
  const pages = [];
  for (let cursor = first; cursor !== null;) {
    const { items, page } = await search(resource, { ...query, page: { limit: 4, [way]: cursor } });
    pages.push({ items, ...page });
    cursor = way === 'after' ? page.endCursor : page.startCursor;
  }
  return way === 'after' ? pages : pages.reverse();
}
const itemsOf = (pages) => pages.flatMap(({ items }) => items);

test.each([
  ['instances', INSTANCES, []],
  ['instances', INSTANCES, [{ field: 'businessId', order: 'DESC' }, { field: 'endDate' }]],
  [
    'instances',
    INSTANCES,
    [{ field: 'hasIncident' }, { field: 'state' }, { field: 'processDefinitionVersion' }],
  ],
  ['instances', INSTANCES, [{ field: 'parentProcessInstanceKey' }, { field: 'processDefinitionKey' }]],
  ['incidents', INCIDENTS, [{ field: 'state' }]],
  ['jobs', JOBS, []],
  ['jobs', JOBS, [{ field: 'endTime' }, { field: 'type', order: 'DESC' }]],
  ['variables', VARIABLE_RECORDS, [{ field: 'processInstanceKey' }, { field: 'name' }]],
])('cursors and offsets visit all %s once (%#)', async (_name, resource, sort) => {
  const { items: all, page } = await find(resource, { sort });
  const forward = await walk(find, resource, { sort }, 'after');
  const backward = await walk(find, resource, { sort }, 'before', page.endCursor);
  expect(itemsOf(forward)).toEqual(all);
  expect(itemsOf(backward)).toEqual(all.slice(0, -1));
  expect(new Set([...forward, ...backward].map(({ totalItems }) => totalItems))).toEqual(
    new Set([all.length]),
  );
  expect((await find(resource, { sort, page: { from: 5, limit: 3 } })).items).toEqual(all.slice(5, 8));
});

describe('limits', () => {
  test('a scan that runs out of time says so, and its cursor carries on', async () => {
    const query = { filter: { type: 'second' } };
    const { items: all, page } = await find(JOBS, query);
    const hasty = searchWith({ scanMs: -1 });
    const pages = await walk(hasty, JOBS, query, 'after');
    expect(pages).toContainEqual(expect.objectContaining({ items: [], hasMoreTotalItems: true }));
    expect(itemsOf(pages)).toEqual(all);
    expect(pages.at(-1)).toMatchObject({ totalItems: 9, hasMoreTotalItems: false });
    expect(itemsOf(await walk(hasty, JOBS, query, 'before', page.endCursor))).toEqual(all.slice(0, -1));
    expect((await hasty(JOBS, { sort: [{ field: 'type' }] })).page.hasMoreTotalItems).toBe(true);
  });

  test.each([INSTANCES, JOBS])('the count of each $noun is capped, but paging is not', async (resource) => {
    const pages = await walk(searchWith({ countMax: 5 }), resource, {}, 'after');
    expect(pages[0]).toMatchObject({ totalItems: 5, hasMoreTotalItems: true });
    expect(itemsOf(pages)).toEqual((await find(resource)).items);
  });

  test('scans beyond the limit are refused', async () => {
    const search = searchWith({ scansMax: 1 });
    const outcomes = await Promise.allSettled([search(JOBS), search(JOBS)]);
    expect(outcomes).toMatchObject([{ status: 'fulfilled' }, { reason: { code: 'RESOURCE_EXHAUSTED' } }]);
  });
});

test.each([
  [{ filter: { colour: 'red' } }, 'filter.colour is unknown or not supported'],
  [{ filter: { state: 'RUNNING' } }, 'filter.state: expected one of "ACTIVE"'],
  [{ filter: { businessId: { $regex: 'a' } } }, 'filter.businessId.$regex is unknown'],
  [{ filter: { businessId: 'a\0' } }, 'without NUL'],
  [{ filter: { startDate: { $gt: 'yesterday' } } }, 'filter.startDate.$gt: expected a date'],
  [{ filter: { processInstanceKey: 1000 } }, 'expected a key'],
  [{ sort: [{ field: 'tags' }] }, 'sort.0.field: expected one of'],
  [{ page: { limit: 10_001 } }, 'page.limit'],
  [{ page: { from: 1, after: 'a' } }, 'only one of'],
  [{ page: { after: 'bm9uc2Vuc2U=' } }, 'The cursor'],
])('%j is refused', async (query, message) => {
  await expect(call('searchInstances', query)).rejects.toMatchObject({
    code: 'INVALID_ARGUMENT',
    message: expect.stringContaining(message),
  });
});

test('a cursor belongs to its sort order', async () => {
  const after = (await find(INSTANCES)).page.endCursor;
  await expect(find(INSTANCES, { sort: [{ field: 'processInstanceKey' }], page: { after } })).rejects.toThrow(
    'The cursor',
  );
});

test('an operation must exist', async () => {
  await expect(call('constructor', {})).rejects.toThrow("no operation 'constructor'");
});

test('another tenant sees nothing', async () => {
  const names = [
    'searchInstances',
    'searchJobs',
    'searchVariables',
    'searchIncidents',
    'searchElementInstances',
    'searchUserTasks',
    'searchMessageSubscriptions',
    'searchDecisionInstances',
  ];
  const queries = [{}, { filter: { processInstanceKey: keys[0] } }];
  const results = await Promise.all(
    names.flatMap((name) =>
      queries.map((query) => call(name, name === 'searchVariables' ? { query } : query, 'other')),
    ),
  );
  expect(itemsOf(results)).toEqual([]);
  await expect(call('getInstance', { key: keys[0] }, 'other')).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test('variables past the first block have keys that lead back to them', async () => {
  const tenant = 'large';
  const mill = embed(node.sessions, { ...PRINCIPAL, tenant }, { logger: SILENT_LOGGER });
  await mill.deploy([tasks('large', 'never')]);
  const { key } = await mill.start(
    'large',
    Object.fromEntries(Array.from({ length: 2500 }, (_, n) => [`v${n}`, n])),
  );
  const { items } = await mill.searchVariables({ page: { limit: 5000 } });
  const { items: jobs } = await mill.searchJobs({ filter: { processInstanceKey: key } });
  const variableKeys = items.map(({ variableKey }) => variableKey);
  expect(new Set([key, jobs[0].jobKey, jobs[0].elementInstanceKey, ...variableKeys]).size).toBe(2503);
  const ends = [items[0], items.at(-1)];
  const filter = { variableKey: { $in: ends.map(({ variableKey }) => variableKey) } };
  expect((await mill.searchVariables({ filter })).items).toEqual(ends);
  await mill.close();
});
