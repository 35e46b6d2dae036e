import { sql } from 'kysely';
import { describe, expect, it } from 'vitest';
import {
  account,
  checkpoint,
  entry,
  ID,
  instance,
  openClaimed,
  positions,
  signal,
  usernames,
} from './fixtures.js';

describe('transactions', () => {
  it('commit their work and return its result', async () => {
    const { store } = await openClaimed();
    const result = await store.transaction(async (db) => {
      await db
        .insertInto('account')
        .values([account('ann'), account('bob')])
        .execute();
      expect(await usernames(store)).toEqual([]);
      return db.deleteFrom('account').where('username', '=', 'bob').executeTakeFirstOrThrow();
    });
    expect(result.numDeletedRows).toBe(1n);
    expect(await usernames(store)).toEqual(['ann']);
  });

  it('roll back on an error, which reaches the caller, and spare an append made meanwhile', async () => {
    const { store, first } = await openClaimed();
    const failure = new Error('changed my mind');
    let appended: Promise<void> | undefined;
    const work = store.transaction(async (db) => {
      appended = store.append([entry(first, 1)]);
      await db.insertInto('account').values(account('ann')).execute();
      throw failure;
    });
    await expect(work).rejects.toBe(failure);
    await appended;
    expect([await usernames(store), await positions(store, 0)]).toEqual([[], [1]]);
  });

  it('run one at a time', async () => {
    const { store } = await openClaimed();
    const addNext = () =>
      store.transaction(async (db) => {
        const { length } = await db.selectFrom('account').select('username').execute();
        await db
          .insertInto('account')
          .values(account(`user${length}`))
          .execute();
      });
    await Promise.all(Array.from({ length: 20 }, addNext));
    expect(await usernames(store)).toHaveLength(20);
  });

  it('are refused a second row with a unique value', async () => {
    const { store } = await openClaimed();
    const token = {
      tenant: 'acme',
      username: 'ann',
      name: 'ci',
      secret_hash: 'same',
      creation_time: 1,
      expiry_time: null,
    };
    const add = (id: string) =>
      store.transaction((db) =>
        db
          .insertInto('token')
          .values({ id, ...token })
          .execute(),
      );
    await add('1');
    await expect(add('2')).rejects.toThrow(/unique/i);
  });

  it('lose their locks and their work when they stall', async () => {
    const { store } = await openClaimed();
    const stalled = store.transaction(async (db) => {
      await db.insertInto('account').values(account('ann')).execute();
      // On SQLite this waits for the writer, and on PostgreSQL the loop waits for the session to be ended.
      await store.purgeExpired(0, 1);
      const sessions = sql`select 1 from pg_stat_activity where datname = current_database() and state = 'idle in transaction'`;
      if (store.kind === 'postgres') {
        await expect
          .poll(async () => (await sessions.execute(store.reads)).rows, { timeout: 30_000 })
          .toEqual([]);
      }
      await db.insertInto('account').values(account('bob')).execute();
    });
    await expect(stalled).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    await store.transaction((db) => db.insertInto('account').values(account('cat')).execute());
    expect(await usernames(store)).toEqual(['cat']);
  });
});

describe('reads', () => {
  it('cannot write', async () => {
    const { store } = await openClaimed();
    await expect(store.reads.insertInto('account').values(account('ann')).execute()).rejects.toThrow(
      /read-?only/,
    );
  });

  it('order text by code point, and match it case by case', async () => {
    const { store } = await openClaimed();
    const ordered = ['B', 'Z', '_', 'a', 'b', 'é', '\uffee', '😀'];
    await store.transaction((db) =>
      db.insertInto('account').values(ordered.toReversed().map(account)).execute(),
    );
    expect(await usernames(store)).toEqual(ordered);
    const like = store.reads.selectFrom('account').select('username').where('username', 'like', 'b%');
    expect(await like.execute()).toEqual([{ username: 'b' }]);
  });

  it('give counts and sums as numbers', async () => {
    const { store, first } = await openClaimed();
    await store.checkpoint([checkpoint(first, { instances: [instance(ID), instance(ID + 1)] })]);
    const totals = store.reads
      .selectFrom('instance')
      .select(({ fn }) => [fn.countAll().as('count'), fn.sum('id').as('sum')]);
    expect(await totals.execute()).toEqual([{ count: 2, sum: 2 * ID + 1 }]);
  });

  it('delay neither writes nor loads, and see one state within a transaction', async () => {
    const { store, first } = await openClaimed();
    const [started, finish] = [signal(), signal()];
    const searches = Array.from({ length: 8 }, () =>
      store.reads.transaction().execute(async (db) => {
        const before = await db.selectFrom('instance').select('id').execute();
        started.fire();
        await finish.fired;
        expect(await db.selectFrom('instance').select('id').execute()).toEqual(before);
      }),
    );
    await started.fired;
    await store.append([entry(first, 1)]);
    await store.checkpoint([checkpoint(first, { instances: [instance(ID)] })]);
    expect(await store.renew('a', 1000)).toBe(true);
    expect(await store.loadInstances([ID])).toHaveLength(1);
    finish.fire();
    await Promise.all(searches);
  });
});
