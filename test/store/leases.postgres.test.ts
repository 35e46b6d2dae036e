import { sql } from 'kysely';
import pg from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';
import { FencedError, type Store } from '../../src/store/index.js';
import { freshStore } from '../support/stores.js';
import {
  account,
  checkpoint,
  entry,
  eventually,
  LEASE_MS,
  open,
  openClaimed,
  positions,
  usernames,
} from './fixtures.js';

/** Node `a`, whose lease has run out unless one is given, and a second store for node `b`. */
async function twoNodes(leaseMs = 0) {
  const { store: a, options, first } = await openClaimed();
  await a.renew('a', leaseMs);
  return { a, b: await open(options), first, url: options.databaseUrl as string };
}

/** Runs `statement` in a transaction that stays open until the returned function commits it. */
async function hold(url: string, statement: string): Promise<() => Promise<unknown>> {
  const client = new pg.Client({ connectionString: url });
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(`begin; set search_path = tidemill; ${statement}`);
  return () => client.query('commit');
}

function untilBlocked(store: Store, count: number): Promise<void> {
  const blocked = sql`select 1 from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
  return eventually(async () => expect((await blocked.execute(store.reads)).rows).toHaveLength(count));
}

describe('a lease', () => {
  it('keeps other nodes out while it holds', async () => {
    const { a, b, first } = await twoNodes(LEASE_MS);
    expect(await b.claim('b', LEASE_MS)).toEqual([]);
    expect(await b.renew('b', LEASE_MS)).toBe(false);
    await a.append([entry(first, 1)]);
  });

  it('can be renewed late if nobody took over', async () => {
    const { a, b } = await twoNodes();
    expect(await a.renew('a', LEASE_MS)).toBe(true);
    expect(await b.claim('b', LEASE_MS)).toEqual([]);
  });

  it('passes to another node once it has run out', async () => {
    const { a, b, first } = await twoNodes();
    expect(await b.claim('b', LEASE_MS)).toHaveLength(4);
    expect(await a.renew('a', LEASE_MS)).toBe(false);
    expect(await a.claim('a', LEASE_MS)).toEqual([]);
    await expect(a.append([entry(first, 1)])).rejects.toThrow(FencedError);
    await expect(a.checkpoint([checkpoint(first)])).rejects.toThrow(FencedError);
    await a.release('a');
    expect(await b.renew('b', LEASE_MS)).toBe(true);
  });

  it('goes to exactly one of the nodes that ask at once, whatever their names', async () => {
    const options = await freshStore();
    const stores = await Promise.all([0, 1, 2, 3, 4].map(() => open(options)));
    const claims = await Promise.all(stores.map((store, n) => store.claim(`o'node\\${n}`, LEASE_MS)));
    expect(new Set(stores.map((store) => store.id)).size).toBe(1);
    expect(claims.map((list) => list.length).sort()).toEqual([0, 0, 0, 0, 4]);
  });

  it('stays with a node whose renewal was just ahead of the takeover', async () => {
    const { a, b, url } = await twoNodes();
    const commit = await hold(url, 'select from node for update');
    const renewed = a.renew('a', LEASE_MS);
    await untilBlocked(b, 1);
    const claimed = b.claim('b', LEASE_MS);
    await untilBlocked(b, 2);
    await commit();
    expect([await renewed, await claimed]).toEqual([true, []]);
  });
});

describe('a takeover', () => {
  it.each([
    ['an append', 'journal', `insert into journal values (0, 1, '')`],
    ['a checkpoint', 'checkpoint', `insert into checkpoint values (0, 0, '')`],
  ])('waits for %s that has passed the fence, and then reads it', async (_, table, obstacle) => {
    const { a, b, first, url } = await twoNodes();
    // An uncommitted row with the same key stops the old owner between its check and its commit.
    const commit = await hold(url, `${obstacle}; delete from ${table}`);
    const written =
      table === 'journal' ? a.append([entry(first, 1)]) : a.checkpoint([checkpoint(first, { position: 1 })]);
    await untilBlocked(b, 1);
    const recovered = b.claim('b', LEASE_MS).then(() => b.recover(0));
    await untilBlocked(b, 2);
    await commit();
    await written;
    const { position, journal } = await recovered;
    expect(position + journal.length).toBe(1);
  });

  it('fences a write that began while it was under way', async () => {
    const { a, b, first, url } = await twoNodes();
    const commit = await hold(url, 'select from partition where id = 3 for share');
    const claimed = b.claim('b', LEASE_MS);
    await untilBlocked(b, 1);
    const refused = expect(a.append([entry(first, 1)])).rejects.toThrow(FencedError);
    await untilBlocked(b, 2);
    await commit();
    await refused;
    expect(await claimed).toHaveLength(4);
    expect(await positions(b, 0)).toEqual([]);
  });

  it('reads all that a busy old owner ever had acknowledged', async () => {
    const { a, b, first } = await twoNodes();
    let acknowledged = 0;
    const writing = (async () => {
      for (;;) await a.append([entry(first, acknowledged + 1)]).then(() => acknowledged++);
    })().catch((error: unknown) => error);
    await eventually(async () => expect(acknowledged).toBeGreaterThan(20));
    await b.claim('b', LEASE_MS);
    const read = await positions(b, 0);
    expect(await writing).toBeInstanceOf(FencedError);
    expect(read).toHaveLength(acknowledged);
  });
});

describe('connections', () => {
  it('keep appends and renewals clear of a stuck checkpoint', async () => {
    const { a, first, url } = await twoNodes();
    const commit = await hold(url, `insert into checkpoint values (0, 0, '')`);
    const stuck = a.checkpoint([checkpoint(first)]);
    await untilBlocked(a, 1);
    await a.append([entry(first, 1)]);
    expect(await a.renew('a', LEASE_MS)).toBe(true);
    await commit();
    await stuck;
  });

  it('run transactions one at a time across nodes', async () => {
    const { a, b } = await twoNodes();
    const addNext = (store: Store) =>
      store.transaction(async (db) => {
        const { length } = await db.selectFrom('account').select('username').execute();
        await db
          .insertInto('account')
          .values(account(`user${length}`))
          .execute();
      });
    await Promise.all(Array.from({ length: 20 }, (_, n) => addNext(n % 2 === 0 ? a : b)));
    expect(await usernames(a)).toHaveLength(20);
  });
});
