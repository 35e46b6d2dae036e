import { expect, it, vi } from 'vitest';
import { Directory, editRecord, exportFile, importFile } from '../../src/org/index.js';
import { DEFAULT_TENANT as tenant, SILENT_LOGGER } from '../../src/protocol/index.js';
import { openTestNode } from '../support/node.js';
import { file, SAMPLE } from './sample.js';

const editor = { by: { username: 'test', tenant }, mayGrant: true };

const secondOn = (store) =>
  new Directory({ store, logger: SILENT_LOGGER, usersMaxOf: () => undefined, isRole: () => true });

it('reads back more than a page of people, with their history, after a restart', async () => {
  const { mill, close, where } = await openTestNode();
  await mill.importOrganisation(SAMPLE);
  const users = Array.from({ length: 5001 }, (_, at) => ({ username: `é-${at}`, units: ['editorial'] }));
  await mill.importOrganisation(file(JSON.stringify({ users })));
  await mill.setLeave('bob', { deputy: 'ann' });
  const exported = await mill.exportOrganisation();
  await close();
  const next = await openTestNode({ where });
  expect(await next.mill.exportOrganisation()).toBe(exported);
  expect(next.services.directory.member(tenant, 'bob')).toMatchObject({ manager: 'ann', deputy: 'ann' });
  expect(await next.mill.getWorkHistory('é-5000')).toMatchObject([{ event: 'joined', manager: 'bob' }]);
});

it('judges a change against what another node has written, and forgets one that fails to commit', async () => {
  const { mill, store, services } = await openTestNode();
  await mill.importOrganisation(SAMPLE);
  const other = secondOn(store);
  // Between this directory's checks and its commit.
  const remove = other.addGuard(async () => {
    remove();
    await mill.saveUser({ username: 'zoe', manager: 'reviewer-1' });
  });
  await expect(editRecord(other, editor, 'user', 'reviewer-1', () => ({ manager: 'zoe' }))).rejects.toThrow(
    'their own manager',
  );

  await editRecord(other, editor, 'user', 'new', () => ({}));
  expect(services.directory.member(tenant, 'new')).toBeUndefined();
  await services.directory.refresh();
  expect(services.directory.member(tenant, 'new')).toBeDefined();

  const before = await mill.exportOrganisation();
  const transaction = store.transaction.bind(store);
  vi.spyOn(store, 'transaction').mockImplementationOnce((work) =>
    transaction(async (db) => {
      await work(db);
      throw new Error('The disk is full');
    }),
  );
  await expect(importFile(other, editor, 'id\nlost', {})).rejects.toThrow('disk');
  await other.refresh();
  expect(await exportFile(other.chartOf(tenant), 'json')).toBe(before);
});
