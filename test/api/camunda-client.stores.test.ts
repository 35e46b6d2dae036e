import { afterAll, beforeAll, expect, test } from 'vitest';
import { tasks } from '../support/bpmn.js';
import { startTestServer, type TestServer } from '../support/server.js';

const NOW = { consistency: { waitUpToMs: 0 } };
let api: TestServer;
let camunda: ReturnType<TestServer['camunda']>;

beforeAll(async () => {
  api = await startTestServer();
  camunda = api.camunda();
});
afterAll(() => api.server.close());

async function deploy(id: string, ...types: string[]) {
  const { name, content } = tasks(id, ...types);
  const { processes } = await camunda.createDeployment({ resources: [new File([content], name)] });
  return processes[0];
}

test('describes the node and the caller', async () => {
  await camunda.getStatus();
  expect(await camunda.getTopology()).toMatchObject({ partitionsCount: 4, gatewayVersion: '8.9.0' });
  expect(await camunda.getAuthentication()).toMatchObject({
    username: 'admin',
    tenants: [{ tenantId: '<default>' }],
  });
});

test('runs an awaited instance with the job worker, which fails once', async () => {
  const { processDefinitionKey } = await deploy('doubling', 'double');
  const worker = camunda.createJobWorker({
    jobType: 'double',
    maxParallelJobs: 5,
    jobTimeoutMs: 30_000,
    jobHandler: (job) => {
      if (job.retries === 3) throw new Error('not yet');
      return job.complete({ doubled: job.variables.n * 2 });
    },
  });
  try {
    const result = await camunda.createProcessInstance({
      processDefinitionKey,
      variables: { n: 21 },
      awaitCompletion: true,
      fetchVariables: ['doubled'],
      tags: ['even'],
      businessId: 'order-1',
    });
    expect(result).toMatchObject({ tags: ['even'], businessId: 'order-1', processDefinitionVersion: 1 });
    expect(result.variables).toEqual({ doubled: 42 });
    const { processInstanceKey } = result;
    const instance = await camunda.getProcessInstance({ processInstanceKey }, NOW);
    expect(instance).toMatchObject({ state: 'COMPLETED', endDate: expect.any(String) });
    const found = await camunda.searchProcessInstances(
      { filter: { businessId: 'order-1', tags: ['even'] } },
      NOW,
    );
    expect(found.items).toEqual([instance]);
    const jobs = await camunda.searchJobs({ filter: { type: 'double' } }, NOW);
    expect(jobs.items).toMatchObject([{ state: 'COMPLETED', retries: 2, processInstanceKey }]);
  } finally {
    worker.stop();
  }
});

test('repairs an incident', async () => {
  const { processDefinitionId } = await deploy('repair', 'fragile');
  const { processInstanceKey } = await camunda.createProcessInstance({
    processDefinitionId,
    variables: { a: 1 },
  });
  const activation = { type: 'fragile', worker: 'w', timeout: 30_000, maxJobsToActivate: 1 };
  const [{ jobKey, elementInstanceKey }] = (await camunda.activateJobs(activation)).jobs;
  await camunda.updateJob({ jobKey, changeset: { timeout: 60_000 } });
  await camunda.failJob({ jobKey, errorMessage: 'no line' });

  const { items } = await camunda.searchIncidents(
    { filter: { state: 'ACTIVE', errorType: 'JOB_NO_RETRIES' } },
    NOW,
  );
  expect(items).toMatchObject([
    { jobKey, elementInstanceKey, elementId: 'fragile', errorMessage: 'no line' },
  ]);
  const [{ incidentKey }] = items;
  expect(await camunda.getIncident({ incidentKey }, NOW)).toEqual(items[0]);
  expect((await camunda.searchProcessInstanceIncidents({ processInstanceKey }, NOW)).items).toEqual(items);

  await camunda.createElementInstanceVariables({ elementInstanceKey, variables: { a: 2 }, local: true });
  const variables = await camunda.searchVariables({ filter: { processInstanceKey } }, NOW);
  expect(variables.items).toMatchObject([
    { name: 'a', value: '2', scopeKey: elementInstanceKey },
    { name: 'a', value: '1', scopeKey: processInstanceKey },
  ]);
  const { variableKey } = variables.items[0];
  expect(await camunda.getVariable({ variableKey }, NOW)).toMatchObject({ value: '2' });

  await camunda.updateJob({ jobKey, changeset: { retries: 2 } });
  await camunda.resolveIncident({ incidentKey });
  expect((await camunda.activateJobs(activation)).jobs).toMatchObject([
    { jobKey, retries: 2, variables: { a: 2 } },
  ]);
  await camunda.throwJobError({ jobKey, errorCode: 'BARRED' });
  const raised = await camunda.searchIncidents({ filter: { processDefinitionId } }, NOW);
  expect(raised.items).toMatchObject([
    { errorType: 'UNHANDLED_ERROR_EVENT' },
    { incidentKey, state: 'RESOLVED' },
  ]);

  await camunda.cancelProcessInstance({ processInstanceKey });
  const cancelled = await camunda.getProcessInstance({ processInstanceKey }, NOW);
  expect(cancelled).toMatchObject({ state: 'TERMINATED', hasIncident: false });
  await expect(camunda.completeJob({ jobKey })).rejects.toMatchObject({ status: 404 });
});

test('pages with cursors', async () => {
  const { processDefinitionId } = await deploy('paged');
  for (let count = 0; count < 3; count++) await camunda.createProcessInstance({ processDefinitionId });
  const filter = { processDefinitionId };
  const first = await camunda.searchProcessInstances({ filter, page: { limit: 2 } }, NOW);
  const second = await camunda.searchProcessInstances({ filter, page: { after: first.page.endCursor } }, NOW);
  expect([first.items.length, second.items.length, second.page.totalItems]).toEqual([2, 1, 3]);
});
