// Deploys every model under a folder, and drives each process with mocked jobs, messages and a clock.
// It fails if the engine throws or logs an error, or if an instance waits on nothing.
//   node scripts/check-corpus.js FOLDER [--verbose]
import { readdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { TidemillError } from 'tidemill';
import { createTestEngine } from 'tidemill/testing';
import { drive, seeded } from '../test/support/driver.js';

const RUNS_PER_PROCESS = 8;

const [root, ...flags] = process.argv.slice(2);
if (!root) {
  console.error('Usage: node scripts/check-corpus.js FOLDER [--verbose]');
  process.exit(2);
}

const folders = new Map();
for (const name of readdirSync(root, { recursive: true }).sort()) {
  if (!/\.(bpmn|dmn|form)$/i.test(name)) continue;
  folders.set(dirname(name), [...(folders.get(dirname(name)) ?? []), join(root, name)]);
}

const faults = [];
const totals = { deployed: 0, refused: 0, COMPLETED: 0, incident: 0, waiting: 0 };
const ignore = () => {};
const logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: (fields, message) => faults.push(`${message}: ${fields.err?.stack ?? fields.reason}`),
};

/** A file that is bound to others by deployment needs them beside it. */
async function deploy(engine, file, siblings) {
  try {
    return await engine.mill.deploy([file]);
  } catch (error) {
    if (!error.message.includes('deployed together')) throw error;
    return engine.mill.deploy(siblings);
  }
}

async function startAnyhow(engine, { processDefinitionId: id, processDefinitionKey: key }) {
  const before = (await engine.instances(id)).length;
  try {
    return await engine.start(id);
  } catch (error) {
    if (error.code !== 'INVALID_STATE') throw error;
  }
  const xml = await engine.mill.getProcessXml(key);
  for (const [, kind, name] of xml.matchAll(/<(?:\w+:)?(message|signal) [^>]*name="([^"]+)"/g)) {
    await (kind === 'message' ? engine.publishMessage(name) : engine.broadcastSignal(name));
    if ((await engine.instances(id)).length > before) break;
  }
  if ((await engine.instances(id)).length === before) await engine.advance('P1D');
  return (await engine.instances(id))[before];
}

async function check(file, siblings) {
  const name = relative(root, file);
  const engine = await createTestEngine({ logger });
  try {
    for (const other of siblings) await deploy(engine, other, siblings).catch(ignore);
    const { deployments } = await deploy(engine, file, siblings);
    totals.deployed++;
    for (const { processDefinition: definition } of deployments) {
      if (!definition || !file.endsWith(definition.resourceName)) continue;
      const outcomes = [];
      for (let seed = 1; seed <= RUNS_PER_PROCESS; seed++) {
        const instance = await startAnyhow(engine, definition);
        if (!instance) throw new Error(`nothing starts ${definition.processDefinitionId}`);
        const { state, waits } = await drive(engine, instance, seeded(seed));
        const incident = waits.find(({ kind }) => kind === 'incident');
        const outcome = state === 'ACTIVE' ? (incident ? 'incident' : 'waiting') : state;
        totals[outcome]++;
        outcomes.push(incident?.name ?? outcome);
        if (state === 'ACTIVE') await instance.cancel();
      }
      const { ratio } = (await engine.coverage()).find(
        ({ processId }) => processId === definition.processDefinitionId,
      );
      const completed = outcomes.filter((outcome) => outcome === 'COMPLETED').length;
      console.log(
        `${name}: ${completed} of ${outcomes.length} runs completed, ${Math.round(ratio * 100)}% covered`,
      );
      if (flags.includes('--verbose'))
        for (const other of new Set(outcomes)) if (other !== 'COMPLETED') console.log(`    ${other}`);
    }
  } catch (error) {
    if (error instanceof TidemillError && error.message.startsWith(file.split('/').at(-1))) {
      totals.refused++;
      console.log(`${name} is refused:\n${error.message.replace(/^/gm, '    ')}`);
    } else {
      faults.push(`${name}: ${error.stack}`);
    }
  } finally {
    await engine.close();
  }
}

for (const siblings of folders.values()) for (const file of siblings) await check(file, siblings);
console.log(
  `\n${totals.deployed} files deployed and ${totals.refused} refused. ${totals.COMPLETED} runs completed, ` +
    `${totals.incident} ended at an incident that guessed variables did not mend, and ${totals.waiting} were still going round.`,
);
for (const fault of new Set(faults)) console.error(`FAULT ${fault}`);
process.exitCode = faults.length > 0 || totals.deployed === 0 ? 1 : 0;
