// Definitions, decisions, forms, tasks and events through Camunda's own client, which checks every answer.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { defineProcess, job, jobs, jobsThenEnd } from '../support/kit.js';
import { startTestServer } from '../support/server.js';

const NOW = { consistency: { waitUpToMs: 0 } };
let api;
let camunda;

beforeAll(async () => {
  api = await startTestServer({ clockControl: true });
  camunda = api.camunda();
});
afterAll(() => api.server.close());

const deploy = (...models) =>
  camunda.createDeployment({
    resources: models
      .map((model) => model.build?.() ?? model)
      .map(({ name, content }) => new File([content], name)),
  });
const start = async (processDefinitionId, variables = {}) =>
  (await camunda.createProcessInstance({ processDefinitionId, variables })).processInstanceKey;
const activate = async (type) =>
  (await camunda.activateJobs({ type, timeout: 60_000, maxJobsToActivate: 1 })).jobs[0];
const stateOf = async (processInstanceKey) =>
  (await camunda.getProcessInstance({ processInstanceKey }, NOW)).state;
const form = (id, label = '') => ({
  name: `${id}.form`,
  content: JSON.stringify({ id, components: [{ label }] }),
});
const rule = (id, test, result) =>
  `<rule id="${id}"><inputEntry><text>${test}</text></inputEntry><outputEntry><text>${result}</text></outputEntry></rule>`;
const DMN = {
  name: 'fees.dmn',
  content: `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="fees" name="Fees" namespace="urn:test">
    <decision id="rate" name="Rate"><decisionTable><input id="in" label="Size"><inputExpression><text>size</text></inputExpression></input><output id="out" name="rate"/>
      ${rule('small', '&lt;= 10', '0.1')}${rule('large', '>= 10', '0.2')}</decisionTable></decision>
    <decision id="fee" name="Fee"><informationRequirement><requiredDecision href="#rate"/></informationRequirement><literalExpression><text>size * rate</text></literalExpression></decision>
  </definitions>`,
};

test('definitions are searched, read and deleted, and their instances run on', async () => {
  const version = (id) =>
    jobs(id)(defineProcess('aging', { name: 'Aging' }).start({ form: { id: 'intake' } })).end();
  const [first] = (await deploy(version('a'), form('intake'))).processes;
  const { processDefinitionKey } = (await deploy(version('b'))).processes[0];
  const latest = async () =>
    (
      await camunda.searchProcessDefinitions(
        { filter: { processDefinitionId: 'aging', isLatestVersion: true } },
        NOW,
      )
    ).items;
  expect(await latest()).toMatchObject([{ version: 2, name: 'Aging', hasStartForm: true, state: 'ACTIVE' }]);
  expect(await camunda.getProcessDefinitionXml({ processDefinitionKey }, NOW)).toBe(
    version('b').build().content,
  );
  expect(await camunda.getStartProcessForm({ processDefinitionKey }, NOW)).toMatchObject({
    formId: 'intake',
    schema: form('intake').content,
  });

  const running = await start('aging');
  await camunda.deleteResource({ resourceKey: processDefinitionKey });
  expect((await camunda.getProcessDefinition({ processDefinitionKey }, NOW)).state).toBe('DRAINING');
  await camunda.completeJob({ jobKey: (await activate('b')).jobKey });
  expect(await stateOf(running)).toBe('COMPLETED');
  expect((await camunda.getProcessDefinition({ processDefinitionKey }, NOW)).state).toBe('DELETED');
  expect(await latest()).toMatchObject([{ processDefinitionKey: first.processDefinitionKey }]);
  await expect(camunda.createProcessInstance({ processDefinitionKey })).rejects.toMatchObject({
    status: 404,
  });
  await expect(camunda.deleteResource({ resourceKey: processDefinitionKey })).rejects.toMatchObject({
    status: 404,
  });
  expect((await deploy(version('b'))).processes[0].processDefinitionVersion).toBe(3);
});

test('a decision is evaluated alone and by a task, whose matched rules are kept', async () => {
  const { decisions, decisionRequirements } = await deploy(
    DMN,
    defineProcess('billing')
      .start()
      .businessRuleTask('rule', { decision: 'fee', resultVariable: 'fee', binding: 'deployment' })
      .end(),
  );
  expect(decisionRequirements).toMatchObject([{ decisionRequirementsId: 'fees', version: 1 }]);
  const result = await camunda.evaluateDecision({ decisionDefinitionId: 'fee', variables: { size: 3 } });
  expect(result).toMatchObject({
    output: '0.3',
    failureMessage: null,
    evaluatedDecisions: [{ matchedRules: [{ ruleId: 'small' }] }, { decisionDefinitionId: 'fee' }],
  });
  const { decisionDefinitionKey } = decisions.find(({ name }) => name === 'Fee');
  expect(await camunda.evaluateDecision({ decisionDefinitionKey, variables: { size: 10 } })).toMatchObject({
    failedDecisionDefinitionId: 'rate',
  });
  expect(await camunda.getDecisionDefinitionXml({ decisionDefinitionKey }, NOW)).toBe(DMN.content);
  expect(
    (
      await camunda.searchDecisionDefinitions(
        { filter: { decisionRequirementsId: 'fees' }, sort: [{ field: 'name' }] },
        NOW,
      )
    ).items,
  ).toMatchObject([{ name: 'Fee' }, { name: 'Rate' }]);

  const processInstanceKey = await start('billing', { size: 20 });
  const { items } = await camunda.searchDecisionInstances(
    { filter: { processInstanceKey, decisionDefinitionId: 'rate' } },
    NOW,
  );
  expect(
    await camunda.getDecisionInstance(
      { decisionEvaluationInstanceKey: items[0].decisionEvaluationInstanceKey },
      NOW,
    ),
  ).toMatchObject({
    result: '0.2',
    evaluatedInputs: [{ inputName: 'Size', inputValue: '20' }],
    matchedRules: [{ ruleId: 'large', ruleIndex: 2 }],
  });
  const failing = await start('billing', { size: 10 });
  expect((await camunda.searchDecisionInstances({ filter: { state: 'FAILED' } }, NOW)).items).toMatchObject([
    { processInstanceKey: failing },
  ]);
  expect(
    (await camunda.searchIncidents({ filter: { processInstanceKey: failing } }, NOW)).items,
  ).toMatchObject([{ errorType: 'DECISION_EVALUATION_ERROR', elementId: 'rule' }]);
});

test('user tasks are found, changed and completed', async () => {
  const task = {
    name: 'Review',
    candidateGroups: '=groups',
    priority: '=rank',
    form: { id: 'review' },
    headers: { a: 'b' },
    inputs: { rank: '=rank', own: '=1' },
  };
  await deploy(
    defineProcess('reviewing')
      .start()
      .userTask('review', task)
      .userTask('sign', { form: { schema: { id: 'inner' } } })
      .userTask('file')
      .end(),
    form('review'),
  );
  const processInstanceKey = await start('reviewing', { groups: ['legal', 'sales'], rank: 70 });
  await start('reviewing', { groups: ['legal-2'], rank: 20 });
  const search = async (filter, more = {}) =>
    (
      await camunda.searchUserTasks(
        { filter: { processDefinitionId: 'reviewing', state: 'CREATED', ...filter }, ...more },
        NOW,
      )
    ).items;
  const [found] = await search({ candidateGroup: 'legal' });
  const { userTaskKey } = found;
  expect(found).toMatchObject({
    processInstanceKey,
    name: 'Review',
    priority: 70,
    customHeaders: { a: 'b' },
  });
  expect(await camunda.getUserTask({ userTaskKey }, NOW)).toEqual(found);
  for (const filter of [
    { candidateGroup: { $like: 's*s' } },
    { candidateGroup: { $neq: 'legal-2' } },
    { processInstanceVariables: [{ name: 'rank', value: '70' }] },
    { localVariables: [{ name: 'rank', value: { $neq: '20' } }] },
  ])
    expect(await search(filter)).toEqual([found]);
  expect(await search({ candidateGroup: { $like: 'legal*sales' } })).toEqual([]);
  const firstPage = await camunda.searchUserTasks({ sort: [{ field: 'priority' }], page: { limit: 1 } }, NOW);
  expect(
    await search({}, { sort: [{ field: 'priority' }], page: { after: firstPage.page.endCursor } }),
  ).toEqual([found]);

  await deploy(form('review', 'newer'));
  expect(await camunda.getUserTaskForm({ userTaskKey }, NOW)).toMatchObject({ formId: 'review', version: 1 });
  const names = async (call) =>
    (await camunda[call]({ userTaskKey, sort: [{ field: 'name' }] }, NOW)).items.map(({ name }) => name);
  expect(await names('searchUserTaskVariables')).toEqual(['groups', 'own', 'rank', 'rank']);
  expect(await names('searchUserTaskEffectiveVariables')).toEqual(['groups', 'own', 'rank']);

  await camunda.assignUserTask({ userTaskKey, assignee: 'ann' });
  await expect(
    camunda.assignUserTask({ userTaskKey, assignee: 'bob', allowOverride: false }),
  ).rejects.toMatchObject({ status: 409 });
  await camunda.updateUserTask({
    userTaskKey,
    changeset: { dueDate: '2031-01-01T01:00:00+01:00', candidateUsers: ['cy'], priority: null },
  });
  expect(await search({ assignee: 'ann', candidateUser: 'cy' })).toMatchObject([
    { dueDate: '2031-01-01T00:00:00.000Z', priority: 70 },
  ]);
  await camunda.unassignUserTask({ userTaskKey });
  await camunda.completeUserTask({ userTaskKey, variables: { fine: true } });
  expect(await search({ state: 'COMPLETED' })).toMatchObject([
    { assignee: null, completionDate: expect.any(String) },
  ]);
  await expect(camunda.completeUserTask({ userTaskKey })).rejects.toMatchObject({ status: 404 });

  const [sign] = await search({ processInstanceKey });
  expect(await camunda.getUserTaskForm({ userTaskKey: sign.userTaskKey }, NOW)).toMatchObject({
    schema: '{"id":"inner"}',
  });
  await camunda.completeUserTask({ userTaskKey: sign.userTaskKey });
  const [file] = await search({ processInstanceKey });
  expect((await api.call('GET', `/v2/user-tasks/${file.userTaskKey}/form`)).status).toBe(204);
  await camunda.cancelProcessInstance({ processInstanceKey });
  expect(await search({ state: 'CANCELED' })).toMatchObject([{ elementId: 'file' }]);
});

test("a listener's job shows its task, and can deny the change", async () => {
  await deploy(
    defineProcess('guarded')
      .start()
      .userTask('u', { listeners: [{ on: 'assigning', type: 'guard' }] })
      .end(),
  );
  const processInstanceKey = await start('guarded');
  const [{ userTaskKey }] = (await camunda.searchUserTasks({ filter: { processInstanceKey } }, NOW)).items;
  const assigned = camunda.assignUserTask({ userTaskKey, assignee: 'ann' }).catch((error) => error);
  const listener = await activate('guard');
  expect(listener).toMatchObject({
    kind: 'TASK_LISTENER',
    listenerEventType: 'ASSIGNING',
    userTask: { userTaskKey, assignee: 'ann' },
  });
  await camunda.completeJob({
    jobKey: listener.jobKey,
    result: { type: 'userTask', denied: true, deniedReason: 'no' },
  });
  expect(await assigned).toMatchObject({ status: 409 });
  expect((await camunda.searchJobs({ filter: { processInstanceKey } }, NOW)).items).toMatchObject([
    { isDenied: true, deniedReason: 'no' },
  ]);
});

test('messages, signals, conditions and the clock move instances', async () => {
  const catches = [
    { message: 'paid', correlationKey: '=id' },
    { message: 'sent', correlationKey: '=id' },
    { signal: 'go' },
    { timer: { duration: 'P1D' } },
  ];
  await deploy(
    catches
      .reduce(
        (path, event, index) => path.catchEvent(`c${index}`, event),
        defineProcess('eventful').start({ condition: '=id != null' }),
      )
      .end(),
  );
  const [{ processInstanceKey }] = (await camunda.evaluateConditionals({ variables: { id: 7 } }))
    .processInstances;
  const buffered = { name: 'sent', correlationKey: '7', timeToLive: 60_000, messageId: 'once' };
  await camunda.publishMessage(buffered);
  await expect(camunda.publishMessage(buffered)).rejects.toMatchObject({ status: 409 });
  expect(
    (await camunda.searchMessageSubscriptions({ filter: { messageSubscriptionState: 'CREATED' } }, NOW))
      .items,
  ).toMatchObject([{ messageName: 'paid', correlationKey: '7', processInstanceKey }]);
  await expect(camunda.correlateMessage({ name: 'paid', correlationKey: '8' })).rejects.toMatchObject({
    status: 404,
  });
  expect(await camunda.correlateMessage({ name: 'paid', correlationKey: '7' })).toMatchObject({
    processInstanceKey,
  });
  await camunda.broadcastSignal({ signalName: 'go' });
  expect((await api.ok('GET', `/api/process-instances/${processInstanceKey}/waits`)).items).toMatchObject([
    { kind: 'timer' },
  ]);
  await camunda.pinClock({ timestamp: Date.now() + 86_500_000 });
  expect(await stateOf(processInstanceKey)).toBe('COMPLETED');
  await camunda.resetClock();
});

test('the clock routes work only behind their flag', async () => {
  const plain = await startTestServer();
  const answers = [
    await plain.call('PUT', '/v2/clock', { timestamp: 1 }),
    await plain.call('POST', '/v2/clock/reset'),
  ];
  await plain.server.close();
  for (const { status, text } of answers)
    expect([status, text]).toEqual([403, expect.stringContaining('--clock-control')]);
});

test('a called process is an instance of its own to every search', async () => {
  await deploy(
    defineProcess('outer')
      .start()
      .transaction('tx', (tx) => tx.start().callActivity('call', { process: 'inner' }).end())
      .end(),
    defineProcess('inner')
      .start('begin')
      .adHocSubProcess('hoc', {}, (hoc) => hoc.path((path) => path.serviceTask('deep', job('deep'))))
      .boundary('e', { error: 'E' }, jobsThenEnd('other'))
      .end(),
  );
  const root = await start('outer', { n: 1 });
  const [called] = (await camunda.searchProcessInstances({ filter: { processDefinitionId: 'inner' } }, NOW))
    .items;
  const { processInstanceKey } = called;
  expect(called).toMatchObject({ parentProcessInstanceKey: root, rootProcessInstanceKey: root });
  expect(await camunda.getProcessInstance({ processInstanceKey }, NOW)).toEqual(called);
  const elements = async (filter) =>
    (await camunda.searchElementInstances({ filter, sort: [{ field: 'elementInstanceKey' }] }, NOW)).items;
  expect((await elements({ processInstanceKey: root, state: 'ACTIVE' })).map(({ type }) => type)).toEqual([
    'SUB_PROCESS',
    'CALL_ACTIVITY',
  ]);
  const [hoc] = await elements({ processDefinitionId: 'inner', state: 'ACTIVE' });
  expect(await camunda.getElementInstance({ elementInstanceKey: hoc.elementInstanceKey }, NOW)).toEqual(hoc);
  expect(await elements({ elementInstanceScopeKey: processInstanceKey, elementId: 'hoc' })).toEqual([hoc]);
  await camunda.activateAdHocSubProcessActivities({
    adHocSubProcessInstanceKey: hoc.elementInstanceKey,
    elements: [{ elementId: 'deep' }],
  });

  const deep = await activate('deep');
  expect(deep).toMatchObject({ processInstanceKey, rootProcessInstanceKey: root, variables: { n: 1 } });
  await camunda.failJob({ jobKey: deep.jobKey, errorMessage: 'broken' });
  expect(
    (await camunda.searchProcessInstanceIncidents({ processInstanceKey: root }, NOW)).items,
  ).toMatchObject([{ processInstanceKey }]);
  for (const filter of [
    { parentProcessInstanceKey: root },
    { elementId: 'deep', elementInstanceState: 'ACTIVE' },
    { errorMessage: { $like: 'brok*' } },
  ])
    expect((await camunda.searchProcessInstances({ filter }, NOW)).items).toEqual([
      { ...called, hasIncident: true },
    ]);
  const variables = (await camunda.searchVariables({ filter: { name: 'n' } }, NOW)).items;
  expect(variables.map((variable) => variable.processInstanceKey)).toEqual([processInstanceKey, root]);
  expect(await camunda.getVariable({ variableKey: variables[0].variableKey }, NOW)).toMatchObject({
    value: '1',
    scopeKey: processInstanceKey,
  });
  expect((await camunda.getProcessInstanceSequenceFlows({ processInstanceKey }, NOW)).items).toMatchObject([
    { processDefinitionId: 'inner' },
  ]);
});
