import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { type AddressInfo, connect, createServer } from 'node:net';
import { inspect } from 'node:util';
import { sql } from 'kysely';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { SILENT_LOGGER } from '../../src/protocol/index.js';
import { openStore } from '../../src/store/index.js';
import { runSql, startPostgres } from '../support/postgres-server.js';
import { account, entry, eventually, LEASE_MS, open, openClaimed, positions, usernames } from './fixtures.js';

const PASSWORD = 'hunter2secret';

// These tests restart and reconfigure their server, so they do not use the shared one.
let server: Awaited<ReturnType<typeof startPostgres>>;
beforeAll(async () => {
  server = await startPostgres();
});
afterAll(() => server.stop());

async function failureOf(databaseUrl: string): Promise<Error> {
  const error = await openStore({ databaseUrl }).then(
    (store) => store.close(),
    (reason: unknown) => reason,
  );
  expect(error).toMatchObject({ name: 'TidemillError' });
  expect(inspect(error, { depth: null, showHidden: true })).not.toContain(PASSWORD);
  return error as Error;
}

/** A way to the server that can be made to swallow what its open connections send. */
async function startProxy(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const serverPort = Number(url.port);
  const silencers: (() => void)[] = [];
  const proxy = createServer((client) => {
    const upstream = connect(serverPort, '127.0.0.1');
    client.pipe(upstream).pipe(client);
    for (const socket of [client, upstream]) {
      socket
        .on('error', () => undefined)
        .on('close', () => [client, upstream].forEach((end) => end.destroy()));
    }
    silencers.push(() => client.unpipe(upstream).resume());
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  url.port = String((proxy.address() as AddressInfo).port);
  return { url, silence: () => silencers.forEach((silence) => silence()), stop: () => void proxy.close() };
}

describe('a failure to open', () => {
  it('names a server that cannot be reached', async () => {
    const { url, stop } = await startProxy(server.url);
    stop();
    url.password = PASSWORD;
    expect((await failureOf(url.href)).message).toMatch(
      `database at ${url.host}/postgres: connect ECONNREFUSED`,
    );
  });

  it('says that the password is wrong', async () => {
    const [{ hba_file: rules }] = await runSql(server.url, 'show hba_file');
    await writeFile(rules, `host all guarded 127.0.0.1/32 scram-sha-256\n${await readFile(rules, 'utf8')}`);
    await runSql(server.url, `create role guarded login password 'right'`);
    await server.restart({ mode: 'fast' });
    const url = Object.assign(new URL(server.url), { username: 'guarded', password: PASSWORD });
    expect((await failureOf(url.href)).message).toMatch('password authentication failed for user "guarded"');
  });

  it('says that the database is missing, or not in UTF-8', async () => {
    const url = Object.assign(new URL(server.url), { password: PASSWORD, pathname: '/latin' }).href;
    expect((await failureOf(url)).message).toMatch('database "latin" does not exist');
    await runSql(server.url, `create database latin encoding 'LATIN1' template template0`);
    expect((await failureOf(url)).message).toMatch('needs UTF8');
  });

  it.each([
    '',
    `mysql://user:${PASSWORD}@127.0.0.1/db`,
    `postgres://user:a/${PASSWORD}@127.0.0.1/db`,
    `postgres://localhost:1/${PASSWORD}@127.0.0.1/db`,
    `postgres://localhost:1/${PASSWORD}=@127.0.0.1/db`,
    `postgres://user:a@localhost:1/${PASSWORD}@127.0.0.1/db`,
    `host=127.0.0.1 password=${PASSWORD}`,
  ])('does not repeat the malformed URL %j', async (url) => {
    expect((await failureOf(url)).message).toMatch('The database URL must look like');
  });
});

describe('settings', () => {
  it("override the server's where durability and fencing need it", async () => {
    const databaseUrl = await server.createDatabase();
    const alter = `alter database ${new URL(databaseUrl).pathname.slice(1)} set`;
    await runSql(
      databaseUrl,
      `${alter} synchronous_commit = off; ${alter} default_transaction_isolation = serializable`,
    );
    const store = await open({ databaseUrl });
    const settings = sql`select current_setting('synchronous_commit') as sync, current_setting('transaction_isolation') as isolation`;
    expect((await store.transaction((db) => settings.execute(db))).rows).toEqual([
      { sync: 'on', isolation: 'read committed' },
    ]);
  });

  it("leave the application's own tables and parsers alone, and need only a schema", async () => {
    const databaseUrl = await server.createDatabase();
    await runSql(
      databaseUrl,
      'create table meta (x int); create role limited login; create schema tidemill authorization limited',
    );
    await openClaimed({ databaseUrl: Object.assign(new URL(databaseUrl), { username: 'limited' }).href });
    expect(await runSql(databaseUrl, `select tablename from pg_tables where schemaname = 'public'`)).toEqual([
      { tablename: 'meta' },
    ]);
    expect(pg.types.getTypeParser(pg.types.builtins.INT8)('1')).toBe('1');
  });
});

describe('an outage', () => {
  it.each(['fast', 'immediate'] as const)(
    'by a %s restart loses nothing, and needs no reopening',
    async (mode) => {
      const logged: unknown[] = [];
      const logger = { ...SILENT_LOGGER, warn: (...line: unknown[]) => void logged.push(line) };
      const databaseUrl = Object.assign(new URL(await server.createDatabase()), { password: PASSWORD }).href;
      const { store, first } = await openClaimed({ databaseUrl, logger });
      let acknowledged = 0;
      const writing = (async () => {
        for (;;) await store.append([entry(first, acknowledged + 1)]).then(() => acknowledged++);
      })().catch((error: unknown) => error);
      await eventually(async () => expect(acknowledged).toBeGreaterThan(20));

      const interrupted = store.transaction(async (db) => {
        await db.insertInto('account').values(account('ann')).execute();
        await server.restart({ mode });
      });

      await expect(interrupted).rejects.toMatchObject({ code: 'UNAVAILABLE' });
      expect(await writing).toMatchObject({ code: 'UNAVAILABLE' });
      expect(await store.renew('a', LEASE_MS)).toBe(true);
      const { length } = await positions(store, 0);
      expect([acknowledged, acknowledged + 1]).toContain(length);
      await store.append([entry(first, length + 1)]);
      await store.transaction((db) => db.insertInto('account').values(account('bob')).execute());
      expect(await usernames(store)).toEqual(['bob']);
      expect(inspect(logged, { depth: null })).toContain('Lost an idle connection');
      expect(inspect(logged, { depth: null })).not.toContain(PASSWORD);
    },
  );

  it('by a silent network rejects the call, and the next one reconnects', async () => {
    const { url, silence, stop } = await startProxy(await server.createDatabase());
    onTestFinished(stop);
    const { store } = await openClaimed({ databaseUrl: url.href });
    silence();
    await expect(store.renew('a', LEASE_MS)).rejects.toMatchObject({
      code: 'UNAVAILABLE',
      message: expect.stringContaining('timeout'),
    });
    expect(await store.renew('a', LEASE_MS)).toBe(true);
  });
});
