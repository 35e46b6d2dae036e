import { defineProcess } from '../../src/index.js';
import { countOf, openTestNode } from '../support/node.js';

export const waiting = (id = 'waiting', task = 'wait') =>
  defineProcess(id).start().serviceTask(task, { type: id, retries: 1 }).end().build();

export const calling = (id, process) =>
  defineProcess(id).start().callActivity('call', { process }).end().build();

export async function deployed(mill, model) {
  return (await mill.deploy([model])).deployments[0].processDefinition.processDefinitionKey;
}

/** In the order in which a batch takes them. */
export async function startMany(mill, count, processId = 'waiting') {
  const starts = Array.from({ length: count }, (_, index) =>
    mill.start(processId, { index, isEven: index % 2 === 0 }),
  );
  return (await Promise.all(starts)).map(({ key }) => key).sort();
}

export async function nodeWith(count, options = {}) {
  const node = await openTestNode(options);
  await node.mill.deploy([waiting()]);
  return { ...node, keys: await startMany(node.mill, count) };
}

export const ALL = { filter: { processDefinitionId: 'waiting' } };
/** Unlike a suspension, this would succeed a second time, so that a repeat shows in the history. */
export const MARK = { kind: 'setVariables', variables: { marked: true } };

export const timesRepaired = (mill, keys) =>
  Promise.all(keys.map(async (key) => countOf(await mill.getHistory(key), 'Operated')));

export async function runBatch(mill, ...request) {
  return mill.watchBatch((await mill.createBatch(...request)).batchKey);
}

export async function allOutcomes(mill, batchKey, filter = {}, limit = 10_000) {
  const outcomes = [];
  for (let after; after !== null;) {
    const { items, page } = await mill.searchBatchOutcomes(batchKey, { filter, page: { limit, after } });
    outcomes.push(...items);
    after = page.endCursor;
  }
  return outcomes;
}

/** Puts `around` about each repair that the node's batches make. */
export function intercept({ services: { repairs } }, around) {
  const apply = repairs.apply.bind(repairs);
  // Leaves every instance to be repaired alone.
  repairs.applyAll = async (_principal, keys) => keys;
  repairs.apply = (principal, key, ...rest) => around(() => apply(principal, key, ...rest), key, principal);
}
