import { expect, onTestFinished, test } from 'vitest';
import { tasks } from '../support/bpmn.js';
import { startLoad } from '../support/load.js';
import { startPostgres } from '../support/postgres-server.js';
import { serveProcess } from '../support/serve.js';
import { freshStore } from '../support/stores.js';

test('PostgreSQL restarting under load loses nothing and applies nothing twice', async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const server = await serveProcess({ databaseUrl: await postgres.createDatabase() });
  await server.ready();
  const load = await startLoad(await server.client());
  for (const mode of ['immediate', 'fast', 'immediate']) {
    await load.progress(1000);
    await postgres.restart({ mode });
  }
  await load.progress();
  await load.audit();
}, 150_000);

test('a second node stands by, takes over from a frozen one, and the first answers nothing stale', async () => {
  const where = await freshStore();
  const first = await serveProcess(where);
  await first.ready();
  const mill = await first.client();
  await mill.deploy([tasks('p', 'a')]);
  const { key } = await mill.start('p');
  const second = await serveProcess(where);
  await expect.poll(second.status, { timeout: 20_000 }).toBe(503);

  first.signal('SIGSTOP');
  await second.ready();
  await (await second.client()).cancel(key);
  const stale = fetch(`${first.url}/v2/process-instances/${key}`, {
    headers: { authorization: `Basic ${btoa(`admin:${first.password}`)}` },
  });
  first.signal('SIGCONT');
  expect((await stale).status).toBe(503);

  await second.kill('SIGTERM');
  expect((await mill.getInstance(key)).state).toBe('TERMINATED');
});
