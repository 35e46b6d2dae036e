import { expect, it } from 'vitest';
import { runSql } from '../support/postgres-server.js';
import { bytes, checkpoint, eventually, ID, instance, openClaimed } from './fixtures.js';

it('goes by key with plans that were made while the tables were empty', async () => {
  const { store, options, first } = await openClaimed();
  const url = options.databaseUrl as string;
  await runSql(url, 'vacuum analyze');
  const parts = { snapshot: bytes('state'), waits: [{ kind: 'job', name: 'send' } as const] };
  const write = (ids: number[], chunk: number) =>
    store.checkpoint([checkpoint(first, { instances: ids.map((id) => instance(id, { ...parts, chunk })) })]);
  const ids = Array.from({ length: 200 }, (_, n) => ID + n);
  await store.loadInstances(ids);
  await write(ids, 0);
  await write(ids, 1);
  await store.loadInstances(ids);
  await store.close();

  // A session reports its counts as it ends.
  await eventually(async () => {
    const used = await runSql(
      url,
      `select indexrelname as name, idx_tup_read::int as read from pg_stat_user_indexes
       where relname in ('instance', 'chunk', 'snapshot', 'wait') and idx_scan > 0 order by 1`,
    );
    expect(used.map(({ name }) => name)).toEqual([
      'chunk_pkey',
      'instance_pkey',
      'snapshot_pkey',
      'wait_instance',
      'wait_pkey',
    ]);
    for (const { read } of used) expect(read).toBeLessThanOrEqual(5 * ids.length);
  });
});
