import { expect, test } from 'vitest';
import { defineProcess } from '../../src/builder/index.js';
import { openTestNode } from '../support/node.js';

test('a built process is deployed as it is, runs, and makes no new version when deployed again', async () => {
  const { mill } = await openTestNode();
  const build = () =>
    defineProcess('count', { variables: { n: { type: 'integer', initial: 0 } } })
      .start()
      .serviceTask('add', { type: 'add' })
      .exclusiveGateway('enough', (enough) =>
        enough.when('=n < 3', (no) => no.goto('add')).otherwise((yes) => yes),
      )
      .end()
      .build();
  await mill.deploy([build()]);
  const again = await mill.deploy([build()]);
  expect(again.deployments[0].processDefinition.processDefinitionVersion).toBe(1);
  mill.work('add', (job: { variables: { n: number } }) => ({ n: job.variables.n + 1 }));
  expect((await mill.run('count')).variables).toEqual({ n: 3 });
});

test('mapped values that are no expressions arrive as they were given', async () => {
  const { mill } = await openTestNode();
  const outputs = { a: 'text', b: '', c: ' "x"\\\n', d: -1.5, e: 1e-7, g: false, h: null };
  await mill.deploy([defineProcess('p').start().task('t', { outputs }).end().build()]);
  expect((await mill.run('p')).variables).toEqual(outputs);
});
