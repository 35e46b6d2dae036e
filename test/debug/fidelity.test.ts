// Stopping before every element must not change what the engine does, nor the order in which it does it.
import { expect, test } from 'vitest';
import { seeded } from '../support/driver.js';
import { engineWith, NOW } from '../support/kit.js';
import { randomModels } from '../support/random-model.js';

const SEEDS = Number(process.env.SEEDS ?? 15);
const COMMANDS_MAX = 15;
const variables = { n: 1, key: 'k' };

const outline = (history) => history.map(({ type, elementId }) => `${type} ${elementId}`);

test.each(Array.from({ length: SEEDS }, (_, seed) => seed + 1))(
  'with the seed %i, a session that steps back and forth has the history of a real instance',
  async (seed) => {
    const chance = seeded(seed);
    const engine = await engineWith(...randomModels(chance));
    const { mill } = engine;
    // The answer waits for the task's listeners, which are jobs for later rounds.
    const submit = (taskKey) => void mill.completeUserTask(taskKey).catch(() => {});
    const { key } = await engine.start('main', variables);
    const session = await mill.debug({ processId: 'main', variables, now: NOW });
    for (let count = 0; count < COMMANDS_MAX; count++) {
      let steps = 0;
      for (; steps < 4 && session.view.status === 'paused'; steps++) await session.step();
      if (steps > 0) await session.stepBack(Math.ceil(chance.random() * steps));
      if (session.view.status === 'paused') await session.run();

      const [real, sandboxed] = [await mill.getHistory(key), await session.getHistory()];
      expect(outline(sandboxed)).toEqual(outline(real));
      const waits = session.view.tokens.flatMap((token) => token.waits);
      const open = waits.filter(({ kind }) => ['job', 'user-task', 'signal', 'message'].includes(kind));
      if (open.length === 0) break;
      const { kind, name, key: at } = chance.pick(open);
      const realKey = real[sandboxed.findIndex((entry) => entry.key === at)].key;
      await session.pause();
      if (kind === 'job') await Promise.all([session.completeJob(at), mill.completeJob(realKey)]);
      else if (kind === 'user-task') await Promise.all([session.completeUserTask(at), submit(realKey)]);
      else if (kind === 'signal') await Promise.all([session.sendSignal(name), mill.broadcastSignal(name)]);
      else
        await Promise.all([session.sendMessage(name), mill.correlateMessage(name, { correlationKey: 'k' })]);
      await engine.settle();
    }
  },
);
