// One server starts instances that wait, and a batch migrates them. It is killed on the way, and started again.
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from '../../dist/client/index.js';
import { defineProcess } from '../../dist/index.js';
import { progress } from '../harness/output.js';
import { createStore } from '../harness/stores.js';
import { startTidemillServer } from '../harness/tidemill-server.js';

const PROCESS_ID = 'waiting';
const STARTS_IN_FLIGHT = 4000;
const READS_IN_FLIGHT = 500;
const KILL_AT = 0.4;
/** Half of a full step. */
const KILL_DELAY_MS_MAX = 500;
const POLL_MS = 50;
/** A server may have been ready this long before the harness saw it, and that time is not taken for downtime. */
const READY_POLL_MS = 100;

export const WAITS = {
  job: (path, id) => path.serviceTask(id, { type: 'unattended' }),
  'user-task': (path, id) => path.userTask(id),
  message: (path, id) => path.receiveTask(id, { message: 'paid', correlationKey: '=orderId' }),
};

async function deploy(mill, path) {
  const { deployments } = await mill.deploy([path.end().build()]);
  return deployments[0].processDefinition.processDefinitionKey;
}

async function forEachOf(count, inFlight, work) {
  let next = 0;
  const loop = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: inFlight }, loop));
}

/** Kills the server halfway through a step, so that some instances are migrated and not yet known to be. */
async function killInTheMiddle(mill, server, batchKey, begin) {
  for (;;) {
    const { doneCount, runningCount, totalCount, endDate } = await mill.getBatch(batchKey);
    if (endDate !== null) throw new Error('The batch ended before it could be killed: use more --instances');
    if (doneCount > 0 && runningCount > 0 && doneCount + runningCount >= totalCount * KILL_AT) {
      await sleep(Math.min(KILL_DELAY_MS_MAX, (((Date.now() - begin) / doneCount) * runningCount) / 4));
      const killedAt = Date.now();
      process.kill(server.pid, 'SIGKILL');
      await server.stop();
      return { killedAt, doneAtKill: doneCount };
    }
    await sleep(POLL_MS);
  }
}

async function countWrong(mill, keys) {
  const wrong = { never: 0, repeatedly: 0 };
  await forEachOf(keys.length, READS_IN_FLIGHT, async (index) => {
    const { length } = (await mill.getHistory(keys[index])).filter(({ type }) => type === 'ProcessMigrated');
    if (length !== 1) wrong[length === 0 ? 'never' : 'repeatedly']++;
  });
  return wrong;
}

async function beforeKill(server, { instances, wait }) {
  const mill = await connect(server.credentials);
  try {
    const source = await deploy(mill, WAITS[wait](defineProcess(PROCESS_ID).start(), 'wait'));
    const keys = [];
    const startBegin = performance.now();
    await forEachOf(instances, STARTS_IN_FLIGHT, async (index) => {
      keys[index] = (await mill.start(PROCESS_ID, { orderId: `order-${index}`, amount: index })).key;
    });
    const startSeconds = (performance.now() - startBegin) / 1000;
    progress(`  started in ${startSeconds.toFixed(1)} s`);

    const target = await deploy(
      mill,
      WAITS[wait](defineProcess(PROCESS_ID).start(), 'renamed').userTask('review'),
    );
    const mappingInstructions = [{ sourceElementId: 'wait', targetElementId: 'renamed' }];
    // A search waits for the checkpoint of the starts, which is their work and not the migration's.
    await mill.searchInstances({ page: { limit: 1 } });
    const storedSeconds = (performance.now() - startBegin) / 1000;
    const begin = Date.now();
    const { batchKey } = await mill.createBatch(
      { filter: { processDefinitionKey: source } },
      { kind: 'migrate', targetProcessDefinitionKey: target, mappingInstructions },
    );
    const kill = await killInTheMiddle(mill, server, batchKey, begin);
    return { keys, startSeconds, storedSeconds, target, begin, batchKey, ...kill };
  } finally {
    await mill.close({ timeoutMs: 0 });
  }
}

async function afterKill(credentials, { keys, target, batchKey, killedAt }) {
  const mill = await connect(credentials);
  try {
    const batch = await mill.watchBatch(batchKey);
    if (Date.parse(batch.endDate) <= killedAt)
      throw new Error('The kill came too late: use more --instances');
    progress('  migrated; reading every history');
    const { count: onTarget } = await mill.previewBatch({ filter: { processDefinitionKey: target } });
    return { batch, onTarget, ...(await countWrong(mill, keys)) };
  } finally {
    await mill.close({ timeoutMs: 0 });
  }
}

export async function runTrial(store, plan) {
  const { instances } = plan;
  const { location, remove } = await createStore(store);
  const first = await startTidemillServer(location);
  // This one is meant to die. If it dies early, the client's calls time out.
  first.failed.catch(() => undefined);
  const before = await beforeKill(first, plan);
  progress(`  killed after ${before.doneAtKill} migrations`);

  const second = await startTidemillServer(location);
  const downSeconds = Math.max(0, Date.now() - READY_POLL_MS - before.killedAt) / 1000;
  const credentials = { ...second.credentials, password: first.credentials.password };
  const { batch, onTarget, never, repeatedly } = await Promise.race([
    second.failed,
    afterKill(credentials, before),
  ]);
  await second.stop();
  await remove();

  const wholeSeconds = (Date.parse(batch.endDate) - before.begin) / 1000;
  return {
    instances,
    doneAtKill: before.doneAtKill,
    storedPerSecond: instances / before.storedSeconds,
    startsPerSecond: instances / before.startSeconds,
    migrationsPerSecond: instances / (wholeSeconds - downSeconds),
    downSeconds,
    perSecondWithDowntime: instances / wholeSeconds,
    refused: batch.refusedCount,
    never,
    repeatedly,
    isExactlyOnce:
      never + repeatedly === 0 &&
      [batch.totalCount, batch.doneCount, onTarget].every((count) => count === instances),
  };
}
