import { expect, test } from 'vitest';
import { defineProcess } from '../../src/builder/index.js';
import { compareFiles } from '../../src/catalog/compare/compare.js';
import { emptyModel } from '../../src/catalog/empty-models.js';
import { insertStep } from '../../src/catalog/insert-step.js';
import { chain, end, exclusive, extensions, flow, model, start, tag, task, tasks } from '../support/bpmn.js';

const edited = (file, ...edits) => ({
  name: file.name,
  content: edits.reduce((text, [from, to]) => text.replace(from, to), file.content),
});

async function differences(from, to) {
  const { added, removed, changed, moved } = await compareFiles(from, to);
  return [
    ...added.map(({ type, id }) => `+ ${type} ${id}`),
    ...removed.map(({ type, id }) => `- ${type} ${id}`),
    ...changed.flatMap(({ id, properties }) =>
      properties.map(({ property, before, after }) => `${id} ${property}: ${before} > ${after}`),
    ),
    ...moved.map(({ id }) => `moved ${id}`),
  ];
}

test('prefixes, white space, stated defaults and the order of elements make no difference', async () => {
  const before = model('p', chain(start(), task('a'), end()));
  const after = edited(
    model('p', end(), flow('a', 'end'), task('a'), flow('start', 'a'), start()),
    [/zeebe(?=[:=])/g, 'z'],
    [/></g, '>\n  <'],
    ['<serviceTask', '<serviceTask startQuantity="1"'],
  );
  expect(await differences(before, after)).toEqual([]);
});

test('an inserted step is added, its flow is changed, and what made room is only moved', async () => {
  const before = defineProcess('p').start('s').serviceTask('a', { type: 'a' }).end('e').build();
  const content = await insertStep(
    { id: 'p', resource_name: 'p.bpmn', source: before.content },
    { after: 'a', id: 'review' },
  );
  const { added, removed, changed, moved } = await compareFiles(before, { name: 'p.bpmn', content });
  expect(added).toMatchObject([
    { id: 'review', type: 'userTask', parentId: 'p', bounds: { width: 100, height: 80 } },
    { type: 'sequenceFlow', waypoints: [{}, {}] },
  ]);
  expect([removed, changed]).toMatchObject([
    [],
    [{ properties: [{ property: 'targetRef', before: 'e', after: 'review' }] }],
  ]);
  expect(moved.map(({ id, bounds, before }) => [id, bounds.x - before.bounds.x])).toEqual([['e', 150]]);
  expect((await compareFiles({ name: 'p.bpmn', content }, before)).removed).toEqual(added);
});

test('properties are named with their values, however deep or indirect', async () => {
  const mapping = (...targets) =>
    tag(
      'zeebe:ioMapping',
      {},
      targets.map((target) => tag('zeebe:input', { source: '=1', target })),
    );
  const file = ({ type, targets, flows, message, ending }) =>
    edited(
      model(
        'p',
        chain(start('start', '<messageEventDefinition messageRef="M"/>'), exclusive('g')),
        task('prüfen', { type }, mapping(...targets)),
        flows,
        end('end', ending),
      ),
      ['<process', `<message id="M" name="${message}"/><process`],
    );
  const before = file({
    type: 'a',
    targets: ['x'],
    flows: [flow('g', 'prüfen', '=a'), flow('g', 'end', '=b')],
    message: 'go',
    ending: '',
  });
  const after = file({
    type: 'b',
    targets: ['w', 'x'],
    flows: [flow('g', 'end', '=b'), flow('g', 'prüfen', '=c')],
    message: 'run',
    ending: '<terminateEventDefinition/>',
  });
  expect((await differences(before, after)).sort()).toEqual([
    'M name: go > run',
    'end terminateEventDefinition: null > present',
    'g order of conditions: g-prüfen, g-end > g-end, g-prüfen',
    'g-prüfen conditionExpression: =a > =c',
    'prüfen zeebe:ioMapping.inputParameters[w].source: null > =1',
    'prüfen zeebe:ioMapping.inputParameters[w].target: null > w',
    'prüfen zeebe:taskDefinition.type: a > b',
    'start messageEventDefinition.messageRef.name: go > run',
  ]);
});

test('a change of type, scope or lane is reported, and a new process id only once', async () => {
  const lanes = (lane) =>
    tag(
      'laneSet',
      { id: 'lanes' },
      ['one', 'two'].map((id) => tag('lane', { id }, id === lane ? '<flowNodeRef>sub</flowNodeRef>' : '')),
    );
  const before = model('p', lanes('one'), tag('task', { id: 'a' }), tag('subProcess', { id: 'sub' }));
  const after = model('p', lanes('two'), tag('subProcess', { id: 'sub' }, tag('userTask', { id: 'a' })));
  expect(await differences(before, after)).toEqual([
    'sub lane: one > two',
    'a type: task > userTask',
    'a parent: p > sub',
  ]);
  expect(await differences(tasks('p', 'a'), tasks('q', 'a'))).toEqual(['+ process q', '- process p']);
});

test('decisions are compared rule by rule', async () => {
  const rule = (id, test) =>
    `<rule id="${id}"><inputEntry id="${id}${test.length}"><text>${test}</text></inputEntry><outputEntry><text>1</text></outputEntry></rule>`;
  const table = (...rules) =>
    edited({ name: 'd.dmn', content: emptyModel('dmn', 'd.dmn') }, [
      '</decisionTable>',
      `${rules.join('')}</decisionTable>`,
    ]);
  const before = table(rule('r1', '1'), rule('r2', '2'), rule('r3', '3'));
  const after = edited(table(rule('r0', '0'), rule('r2', '20'), rule('r1', '1')), [
    '<decisionTable',
    '<decisionTable hitPolicy="FIRST"',
  ]);
  expect(await differences(before, after)).toEqual([
    '+ rule r0',
    '- rule r3',
    'd decisionTable.hitPolicy: UNIQUE > FIRST',
    'd order of rules: r1, r2 > r2, r1',
    'r2 inputEntry[1]: 2 > 20',
  ]);
  expect(await differences(before, edited(before, ['x="160"', 'x="200"']))).toEqual(['moved d']);
});

test('forms are compared field by field', async () => {
  const form = (...components) => ({ name: 'f.form', content: JSON.stringify({ id: 'f', components }) });
  const field = (id, more = {}) => ({ id, type: 'textfield', key: id, ...more });
  const before = form(field('a'), field('b', { layout: { row: '1' } }), field('c'));
  const after = form(field('a', { validate: { required: true } }), field('b', { layout: { row: '2' } }), {
    id: 'g',
    type: 'group',
    components: [field('c')],
  });
  expect(await differences(before, after)).toEqual([
    '+ group g',
    'a validate.required: null > true',
    'c parent: f > g',
    'moved b',
  ]);
});

test('what cannot be compared is refused with the reason', async () => {
  const deep = model('p', extensions('<x:a xmlns:x="urn:x">'.repeat(300), '</x:a>'.repeat(300)));
  await expect(compareFiles(tasks('p'), deep)).rejects.toThrow('nested more than 200 deep');
  await expect(compareFiles(tasks('p'), { name: 'q.bpmn', content: '<' })).rejects.toThrow(
    'q.bpmn: not a BPMN',
  );
  await expect(compareFiles(tasks('p'), { name: 'f.form', content: '{}' })).rejects.toThrow(
    'different types',
  );
});
