// Repairs, pauses, batches and the debugger. A limited caller knows only the batches that they have made.
import { type BatchSelection, type Pause, type Repair, TidemillError } from '../../../protocol/index.js';
import { modelsIn } from '../file-models.js';
import { forbidden } from '../rule.js';
import { checkInstance } from './instances.js';
import { AS_IT_IS, checking, type Limit, type Limiters } from './limit.js';
import { checkFiles, checkVersion } from './models.js';

/** As many as a filter may list. */
const KEYS_PER_SEARCH = 1000;

async function checkRepair(limit: Limit, repair: Repair | undefined): Promise<void> {
  if (repair?.kind === 'migrate') await checkVersion(limit, { key: repair.targetProcessDefinitionKey });
  if (repair?.kind === 'change' && 'xml' in repair && typeof repair.xml === 'string')
    await checkFiles(limit, [{ name: 'change.bpmn', content: repair.xml }]);
}

async function narrowSelection<Input extends BatchSelection & { repair?: Repair | undefined }>(
  limit: Limit,
  input: Input,
): Promise<Input> {
  const { filter, keys = [], repair } = input;
  await checkRepair(limit, repair);
  if (filter)
    return { ...input, filter: { ...filter, processDefinitionId: limit.narrow(filter.processDefinitionId) } };
  for (let from = 0; from < keys.length; from += KEYS_PER_SEARCH) {
    const $in = [...new Set(keys.slice(from, from + KEYS_PER_SEARCH))];
    const own = { processInstanceKey: { $in }, processDefinitionId: limit.narrow(undefined) };
    const { items } = await limit.services.search.walkInstances(limit.tenant, own, {
      limit: KEYS_PER_SEARCH,
    });
    // An unknown key is refused too, since it may be another process's by the time that the batch reaches it.
    if (items.length < $in.length) throw forbidden(limit.rule, 'the process of each key');
  }
  return input;
}

function checkOwnBatch({ principal, rule }: Limit, { username }: { username: string }): void {
  if (username !== principal.username) throw forbidden(rule, "every process, since the batch is another's");
}

const ofOwnBatch = checking(async (limit, { key }: { key: string }) =>
  checkOwnBatch(limit, await limit.services.batches.get(limit.tenant, key)),
);
const ofPause = checking((limit, { kind, name }: Pick<Pause, 'kind' | 'name'>) => {
  if (kind === 'jobType') throw forbidden(limit.rule, 'every process');
  limit.check(name);
});
const ofSession = checking((limit, { id }: { id: string }) =>
  limit.checkFound(limit.services.debuggers.get(limit.principal, id).summary.processId),
);

export const REPAIR_LIMITERS: Limiters = {
  repairInstance: async (limit, input, run) => {
    await checkInstance(limit, input);
    await checkRepair(limit, input.repair);
    return run(input);
  },
  proposeMigration: async (limit, input, run) => {
    await checkVersion(limit, { key: input.sourceProcessDefinitionKey });
    await checkVersion(limit, { key: input.targetProcessDefinitionKey });
    return run(input);
  },
  tryMigration: async (limit, input, run) => {
    await checkInstance(limit, input);
    await checkVersion(limit, { key: input.targetProcessDefinitionKey });
    return run(input);
  },
  pause: ofPause,
  unpause: ofPause,
  // A paused job type holds up every process, so all may know of it.
  getPauses: async ({ ids }, input, run) =>
    (await run(input)).filter(({ kind, name }) => kind === 'jobType' || ids.has(name)),

  previewBatch: async (limit, input, run) => run(await narrowSelection(limit, input)),
  createBatch: async (limit, input, run) => {
    const batch = await run(await narrowSelection(limit, input));
    // An idempotency key gives the first batch again, whoever made it.
    checkOwnBatch(limit, batch);
    return batch;
  },
  getBatch: ofOwnBatch,
  getBatchRequest: ofOwnBatch,
  searchBatchOutcomes: ofOwnBatch,
  pauseBatch: ofOwnBatch,
  resumeBatch: ofOwnBatch,
  cancelBatch: ofOwnBatch,
  searchBatches: ({ principal }, input, run) => {
    const given = input.filter?.username;
    const { $in = [principal.username], ...others } =
      typeof given === 'string' ? { $in: [given] } : (given ?? {});
    const username = { ...others, $in: [$in].flat().filter((name) => name === principal.username) };
    return run({ ...input, filter: { ...input.filter, username } });
  },

  openDebugSession: async (limit, input, run) => {
    const { resources = [], processId, processDefinitionKey, instanceKey } = input;
    await checkFiles(limit, resources);
    if (processId !== undefined) limit.check(processId);
    if (processDefinitionKey !== undefined) await checkVersion(limit, { key: processDefinitionKey });
    if (instanceKey !== undefined) {
      // The copy is of the whole instance, from its outermost process down.
      const root = (await limit.services.search.replay(limit.tenant, instanceKey))?.instance.key;
      if (root === undefined)
        throw new TidemillError('NOT_FOUND', `There is no process instance with the key ${instanceKey}`);
      await checkInstance(limit, { key: root });
    }
    return run(input);
  },
  commandDebugSession: ofSession,
  getDebugSession: ofSession,
  getDebugHistory: ofSession,
  evaluateInDebugSession: ofSession,
  closeDebugSession: AS_IT_IS,
  getDebugSessions: async ({ ids }, input, run) =>
    (await run(input)).filter(({ processId }) => ids.has(processId)),
  getDebugXml: async (limit, input, run) => {
    const file = await run(input);
    limit.checkFound(file.processId);
    for (const { id } of await modelsIn({ name: 'model.bpmn', content: file.xml })) limit.checkFound(id);
    return file;
  },
};
