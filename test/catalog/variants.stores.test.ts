import { expect, test, vi } from 'vitest';
import { defineProcess } from '../../src/builder/index.js';
import { Catalog } from '../../src/catalog/index.js';
import { DEFAULT_TENANT } from '../../src/protocol/index.js';
import { diagramFaults } from '../builder/diagram-faults.js';
import { chain, end, exclusive, flow, model, parallel, start, tag, task, tasks } from '../support/bpmn.js';
import { openTestNode } from '../support/node.js';

const ann = { username: 'ann', tenant: DEFAULT_TENANT };

async function nodeWith(...files) {
  const node = await openTestNode();
  await node.mill.deploy(files);
  const { catalog, versions } = node.services;
  const base = catalog.latest(DEFAULT_TENANT, 'p');
  const insert = (step, from = base) => versions.variant(ann, from, { insert: { id: 'review', ...step } });
  return { ...node, catalog, versions, base, insert };
}

const flowsOf = ({ process }) =>
  Object.fromEntries(
    process.flows.map(({ id, source, target, condition }) => [
      id,
      `${source.id} ${condition ? '?' : '>'} ${target.id}`,
    ]),
  );

test('a variant has the number of its base and a key of its own, and nothing starts or lists it', async () => {
  const { mill, store, catalog, base, insert } = await nodeWith(tasks('p', 'a'));
  const variant = await insert({
    after: 'a',
    name: '<Look> & "sign"',
    assignee: 'bob',
    candidateGroups: ['x', 'y'],
  });
  expect([variant.version, variant.key === base.key]).toEqual([1, false]);
  expect(variant.process.elements.at(-1)).toMatchObject({
    name: '<Look> & "sign"',
    behavior: { task: { assignee: { value: 'bob' }, candidateGroups: { value: ['x', 'y'] } } },
  });

  const reopened = await Catalog.open(store);
  await reopened.load([variant.key]);
  expect(flowsOf(reopened.get(variant.key))).toEqual({
    'start-a': 'start > a',
    'a-end': 'a > review',
    review_out: 'review > end',
  });
  expect(reopened.latest(DEFAULT_TENANT, 'p').key).toBe(base.key);
  await expect(reopened.find(DEFAULT_TENANT, 'process', { key: variant.key })).rejects.toThrow(
    'changed copy',
  );
  expect(await mill.getProcessXml(variant.keyText)).toContain('id="review"');
  expect(await mill.getProcessDefinition(variant.keyText)).toMatchObject({
    processDefinitionKey: variant.keyText,
    version: 1,
  });
  expect((await mill.searchProcessDefinitions()).items).toHaveLength(1);
  expect(await mill.getVersions()).toMatchObject([{ versionKey: base.keyText, isLatest: true }]);
  await expect(mill.deleteResource(variant.keyText)).rejects.toMatchObject({ code: 'NOT_FOUND' });
  await expect(mill.releaseVersion(variant.keyText)).rejects.toMatchObject({ code: 'NOT_FOUND' });

  await mill.deploy([tasks('p', 'b')]);
  expect(catalog.latest(DEFAULT_TENANT, 'p').version).toBe(2);
  expect(await catalog.find(DEFAULT_TENANT, 'process', { id: 'p', version: 1 })).toBe(base);
});

test('the same change gives the same variant, from memory, and a variant can be changed again', async () => {
  const { mill, store, versions, insert } = await nodeWith(tasks('p', 'a'));
  const writes = vi.spyOn(store, 'transaction').mockRejectedValueOnce(new Error('down'));
  await expect(insert({ after: 'a' })).rejects.toMatchObject({ code: 'UNAVAILABLE' });
  const all = await Promise.all(Array.from({ length: 1000 }, () => insert({ after: 'a' })));
  expect([new Set(all).size, writes.mock.calls.length]).toEqual([1, 2]);

  const second = await insert({ after: 'review', id: 'again', jobType: 'again' }, all[0]);
  expect([...second.process.jobTypes]).toEqual(['a', 'again']);
  expect(await versions.variant(ann, second, { xml: await mill.getProcessXml(all[0].keyText) })).toBe(all[0]);
});

test('an instance runs on its variant, which keeps its version from being drained', async () => {
  const { mill, base } = await nodeWith(tasks('p', 'a'));
  const { key } = await mill.start('p');
  await mill.change(key, { insert: { after: 'a', id: 'extra', jobType: 'extra' } });
  await mill.recallVersion(base.keyText);
  expect((await mill.getProcessDefinition(base.keyText)).state).toBe('DRAINING');
  mill.work('a', () => ({}));
  mill.work('extra', () => ({ reviewed: true }));
  await expect.poll(async () => (await mill.getInstance(key)).state, { timeout: 20_000 }).toBe('COMPLETED');
  expect(await mill.getVariables(key)).toEqual({ reviewed: true });
});

test('the first half of the flow keeps the condition, and the half that enters a join keeps the id', async () => {
  const { insert } = await nodeWith(
    model(
      'p',
      chain(start(), parallel('fork'), exclusive('prüfen', 'prüfen-end'), end()),
      chain('fork', parallel('join'), 'end'),
      flow('prüfen', 'join', '=big'),
      chain(task('a'), 'end'),
      flow('prüfen', 'a', '=small'),
    ),
  );
  expect(flowsOf(await insert({ after: 'prüfen-a' }))).toMatchObject({
    'prüfen-a': 'prüfen ? review',
    review_out: 'review > a',
  });
  expect(flowsOf(await insert({ after: 'prüfen-join' }))).toMatchObject({
    review_in: 'prüfen ? review',
    'prüfen-join': 'review > join',
  });
  const { process } = await insert({ after: 'prüfen-end' });
  expect(process.elements.find(({ id }) => id === 'prüfen').defaultFlow.target.id).toBe('review');
});

test('the diagram makes room for a step on any flow', async () => {
  const built = defineProcess('p')
    .start()
    .parallelGateway('fork', (all) =>
      all
        .branch((path) => path.serviceTask('a', { type: 'a' }).serviceTask('b', { type: 'b' }))
        .branch((path) =>
          path.subProcess('sub', (inner) => inner.start().serviceTask('c', { type: 'c' }).end()),
        ),
    )
    .end()
    .build();
  const { mill, base, insert } = await nodeWith(built);
  for (const { id } of base.process.flows) {
    const { keyText } = await insert({ after: id });
    expect(await diagramFaults(await mill.getProcessXml(keyText)), id).toEqual([]);
  }
});

test('a variant is bound to what its base was deployed with, and to nothing else', async () => {
  const caller = (process) =>
    defineProcess('p').start().callActivity('c', { process, binding: 'deployment' }).end().build();
  const { mill, catalog, versions, base, insert } = await nodeWith(caller('callee'), tasks('callee', 'old'));
  await mill.deploy([tasks('callee', 'new'), tasks('other')]);
  expect(catalog.bindProcess(await insert({ after: 'c' }), 'callee', { kind: 'deployment' }).version).toBe(1);
  await expect(versions.variant(ann, base, { xml: caller('other').content })).rejects.toThrow(
    "the process 'other' must be one that version 1 is bound to",
  );
});

test('a change that makes no sense is refused with the reason, and leaves nothing behind', async () => {
  const wait = (id) =>
    tag(
      'intermediateCatchEvent',
      { id },
      '<timerEventDefinition><timeDuration>PT1S</timeDuration></timerEventDefinition>',
    );
  const { store, versions, base, insert } = await nodeWith(
    model(
      'p',
      chain(start(), tag('eventBasedGateway', { id: 'race' }), wait('x'), end()),
      chain('race', wait('y')),
    ),
  );
  for (const [step, reason] of [
    [{ after: 'nowhere' }, "no element or flow 'nowhere'"],
    [{ after: 'end' }, "no flow leaves 'end'"],
    [{ after: 'race' }, "name one of them: 'race-x', 'race-y'"],
    [{ after: 'race-x' }, 'only events can follow'],
    [{ after: 'x', id: 'race-y' }, 'is in use'],
    [{ after: 'x', id: 'a b' }, 'its id must begin'],
    [{ after: 'x', jobType: 'j', assignee: 'bob' }, 'has no assignee'],
    [{ after: 'x', candidateGroups: ['a,b'] }, 'comma'],
    [{ after: 'x', name: '\x07' }, 'control character'],
    [{ after: 'x', assignee: '=1 +' }, "element 'review'"],
  ])
    await expect(insert(step)).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringContaining(reason),
    });
  await expect(versions.variant(ann, base, { xml: tasks('q').content })).rejects.toThrow(
    "executable process 'p'",
  );
  await expect(versions.variant(ann, base, { xml: '<' })).rejects.toThrow('not a BPMN 2.0 file');
  await expect(versions.variant({ ...ann, tenant: 'other' }, base, { xml: '' })).rejects.toMatchObject({
    code: 'NOT_FOUND',
  });
  expect(await store.reads.selectFrom('definition').select('key').execute()).toHaveLength(1);
});
