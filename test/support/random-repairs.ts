// Repairs by chance. Many are refused, which must change nothing.
const REFUSALS = ['INVALID_ARGUMENT', 'INVALID_STATE', 'NOT_FOUND'];

/** Gives what was tried and how it ended. `targets` are the definitions that `main` can be migrated to. */
export async function repairByChance(mill, key, targets, { pick, random }) {
  const history = await mill.getHistory(key);
  const waits = await mill.getWaits(key);
  const { processInstanceKey, elementId } = pick(waits);
  const passed = history
    .filter((entry) => entry.type === 'ElementCompleted' && entry.processInstanceKey === processInstanceKey)
    .map((entry) => entry.elementId);
  const earlier = pick([elementId, ...passed]);
  const migrate = async () => {
    const plan = { targetProcessDefinitionKey: pick(targets) };
    const { refusals, mappingInstructions } = await mill.tryMigration(key, plan);
    const refusal = await mill.migrate(key, { ...plan, mappingInstructions }).catch((error) => error);
    if (refusals.join('\n') !== (refusal?.message ?? ''))
      throw new Error(`The dry run said ${refusals}, but the migration ${refusal}`);
    if (refusal) throw refusal;
  };
  const [name, repair] = pick(
    Object.entries({
      suspend: () => mill.suspend(random() < 0.5 ? key : processInstanceKey),
      pause: () => mill.pause('process', 'main'),
      skip: () => mill.skip(processInstanceKey, elementId),
      rollBack: () => mill.rollBack(processInstanceKey, earlier),
      rollBackAgain: () =>
        mill.rollBack(
          processInstanceKey,
          passed.findLast((id) => /^(task|user|sub|script|call)/.test(id)) ?? earlier,
        ),
      move: () =>
        mill.modify(processInstanceKey, {
          moveInstructions: [
            {
              sourceElementInstruction: { sourceType: 'byId', sourceElementId: elementId },
              targetElementId: earlier,
            },
          ],
        }),
      activate: () => mill.modify(processInstanceKey, { activateInstructions: [{ elementId: earlier }] }),
      retry: () => mill.retry(key),
      migrate,
    }),
  );
  try {
    await repair();
    return `${name}: done`;
  } catch (error) {
    if (!REFUSALS.includes(error.code)) throw error;
    if ((await mill.getHistory(key)).length !== history.length)
      throw new Error(`A refused ${name} changed the instance`, { cause: error });
    return `${name}: refused`;
  }
}
