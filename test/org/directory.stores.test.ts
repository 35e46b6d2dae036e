import { expect, test } from 'vitest';
import { openTestNode } from '../support/node.js';
test('people, units, positions and groups outlast a restart', async () => {
  const { mill, close, where } = await openTestNode();
  await mill.saveUnit({ id: 'u', kind: 'organisation' });
  await mill.savePosition({ id: 'p', unit: 'u', isHead: true });
  await mill.saveGroup({ id: 'g' });
  await mill.saveUser({ username: 'ann', positions: ['p'], email: undefined });
  await mill.saveUser({ username: 'bob', units: ['u'], groups: ['g'] });
  await mill.setLeave('bob', { deputy: 'ann' });
  await close();
  const { services } = await openTestNode({ where });
  expect(services.directory.member('<default>', 'bob')).toMatchObject({ manager: 'ann', deputy: 'ann' });
});
