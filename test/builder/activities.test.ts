import { expect, test } from 'vitest';
import { defineProcess } from '../../src/builder/index.js';
import { compiled, feel, value } from './support.js';

const start = () => defineProcess('p').start();

test('the process has its name, tag, variables and listeners', async () => {
  const builder = defineProcess('order', {
    name: 'Order',
    versionTag: 'v2',
    variables: { days: 'date[][]', count: { type: 'integer', initial: 0 } },
    listeners: [{ on: 'end', type: 'audit' }],
  })
    .start()
    .serviceTask('pay', { type: 'charge' })
    .end();
  const { process, flows } = await compiled(builder);
  expect(builder.build().name).toBe('order.bpmn');
  expect(process).toMatchObject({ id: 'order', name: 'Order', versionTag: 'v2' });
  expect(flows).toEqual(['start > pay', 'pay > end']);
  expect([...process.jobTypes]).toEqual(['audit', 'charge']);
  expect(Object.fromEntries(process.root.declarations!)).toMatchObject({
    days: { type: { name: 'date[][]' } },
    count: { type: { name: 'integer' }, initial: feel('0') },
  });
});

test('every kind of task', async () => {
  const { element } = await compiled(
    start()
      .task('plain')
      .manualTask('manual')
      .serviceTask('service', { type: '=kind', retries: 0, headers: { a: '1' } })
      .sendTask('send', { type: 'mail', retries: '=tries' })
      .receiveTask('receive', { message: 'paid', correlationKey: '=id' })
      .scriptTask('script', { expression: '=a + 1', resultVariable: 'b' })
      .scriptTask('scriptJob', { type: 'js' })
      .businessRuleTask('rule', { decision: 'risk', resultVariable: 'r', binding: { versionTag: 'v1' } })
      .businessRuleTask('ruleJob', { type: 'rules' })
      .end(),
  );
  expect(['plain', 'manual', 'send'].map((id) => element(id).type)).toEqual([
    'TASK',
    'MANUAL_TASK',
    'SEND_TASK',
  ]);
  expect(element('service').behavior).toMatchObject({
    job: { type: feel('kind'), retries: value(0), headers: { a: '1' } },
  });
  expect(element('send').behavior).toMatchObject({ job: { type: value('mail'), retries: feel('tries') } });
  expect(element('receive').trigger).toMatchObject({ name: value('paid'), correlationKey: { source: 'id' } });
  expect(element('script').behavior).toMatchObject({ kind: 'script', ...feel('a + 1'), resultVariable: 'b' });
  expect(element('rule').behavior).toMatchObject({
    id: value('risk'),
    binding: { kind: 'versionTag', tag: 'v1' },
  });
  expect(['scriptJob', 'ruleJob'].map((id) => element(id).behavior.kind)).toEqual(['job', 'job']);
});

test('user tasks, with their listeners and three kinds of form', async () => {
  const schema = { components: [{ type: 'textfield', key: '<a>', rows: [[1], null] }] };
  const { element } = await compiled(
    defineProcess('p')
      .start({ form: { schema } })
      .userTask('review', {
        assignee: '=owner',
        candidateGroups: ['sales', 'legal'],
        candidateUsers: ['Doe, Jane'],
        dueDate: '2030-01-01T00:00:00Z',
        followUpDate: '=soon',
        priority: 80,
        headers: { a: '1' },
        form: { id: 'review-form', binding: 'deployment' },
        listeners: [
          { on: 'completing', type: 'check', retries: 1 },
          { on: 'start', type: 'log', headers: { b: '2' } },
        ],
      })
      .userTask('outside', { form: { external: 'my-app/form' } })
      .userTask('inside', { form: { schema: {} } })
      .end(),
  );
  expect(element('review')).toMatchObject({
    behavior: {
      task: {
        assignee: feel('owner'),
        candidateGroups: value(['sales', 'legal']),
        candidateUsers: feel('["Doe, Jane"]'),
        dueDate: value(Date.UTC(2030, 0)),
        followUpDate: feel('soon'),
        priority: value(80),
      },
    },
    form: { kind: 'linked', id: value('review-form'), binding: { kind: 'deployment' } },
    listeners: [
      { event: 'start', job: { headers: { a: '1', b: '2' } } },
      { event: 'completing', job: { type: value('check'), retries: value(1) } },
    ],
  });
  expect(element('start').form).toMatchObject({ kind: 'embedded', schema: JSON.stringify(schema) });
  expect(element('outside').form).toEqual({ kind: 'external', reference: value('my-app/form') });
  expect(element('inside').form).toMatchObject({ kind: 'embedded', schema: '{}' });
});

test('call activities', async () => {
  const { element } = await compiled(
    start()
      .callActivity('usual', { process: 'child' })
      .callActivity('closed', {
        process: '=which',
        binding: 'deployment',
        propagateAllParentVariables: false,
        propagateAllChildVariables: false,
      })
      .callActivity('detached', { process: 'child', async: true })
      .end(),
  );
  expect(['usual', 'closed', 'detached'].map((id) => element(id).behavior)).toMatchObject([
    {
      call: {
        binding: { kind: 'latest' },
        passesAllVariables: true,
        returnsAllVariables: true,
        async: false,
      },
    },
    { call: { binding: { kind: 'deployment' }, passesAllVariables: false, returnsAllVariables: false } },
    { call: { processId: value('child'), async: true } },
  ]);
});

test('multi-instance and standard loops', async () => {
  const { element } = await compiled(
    start()
      .task('each', {
        multiInstance: {
          collection: '=items',
          element: 'item',
          sequential: true,
          output: { collection: 'results', element: '=result' },
          completionCondition: '=done',
        },
      })
      .subProcess('thrice', { multiInstance: { count: 3 } }, (body) => body.start().end())
      .task('again', { loop: { while: '=more', max: 5, testBefore: true } })
      .end(),
  );
  expect(['each', 'thrice', 'again'].map((id) => element(id).scope?.behavior)).toMatchObject([
    {
      loop: {
        input: { source: 'items' },
        inputElement: 'item',
        sequential: true,
        output: { collection: 'results', element: { source: 'result' } },
        completionCondition: { source: 'done' },
      },
    },
    { loop: { counts: true, input: { source: '3' }, sequential: false } },
    { kind: 'loop', loop: { condition: { source: 'more' }, countMax: 5, testBefore: true } },
  ]);
});

test('ad-hoc sub-processes', async () => {
  const { element, flows } = await compiled(
    start()
      .adHocSubProcess(
        'tools',
        { activeElements: '=chosen', completionCondition: '=done', cancelRemaining: false },
        (tools) =>
          tools
            .path((path) =>
              path.task('look', { documentation: 'Looks', properties: { cost: '1' } }).task('tell'),
            )
            .path((path) =>
              path.userTask('ask').boundary('late', { signal: 's' }, (late) => late.task('nag')),
            )
            .eventSubProcess('stop', (body) => body.start({ signal: 'stop' }).end()),
      )
      .adHocSubProcess('agent', { type: 'think', output: { collection: 'all', element: '=one' } }, (tools) =>
        tools.path((path) => path.task('only')),
      )
      .end(),
  );
  expect(element('tools').behavior).toMatchObject({
    adHoc: {
      activeElements: { source: 'chosen' },
      completionCondition: { source: 'done' },
      cancelsRemaining: false,
    },
  });
  expect(element('agent').behavior).toMatchObject({
    adHoc: { job: { type: value('think') }, output: { collection: 'all' }, cancelsRemaining: true },
  });
  expect(element('look')).toMatchObject({ documentation: 'Looks', properties: { cost: '1' } });
  expect(flows).toEqual(expect.arrayContaining(['look > tell', 'late > nag']));
});
