// Tidemill's side of the workload. The embedded engine and the client have one interface, so both use it.
import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { UsageError } from '../harness/options.js';
import { createStore, STORE_NAMES } from '../harness/stores.js';
import { runTrial, TRIAL_OPTIONS } from './trial.js';
import { PROCESS_ID, STEPS } from './workload.js';

export const IN_FLIGHT = 4000;

const MODEL = fileURLToPath(new URL('sms.bpmn', import.meta.url));

export const MILL_OPTIONS = {
  ...TRIAL_OPTIONS,
  keyed: { type: 'boolean', help: 'Give every start a random idempotency key.' },
  store: { type: 'string', help: 'sqlite or postgres, made empty for this run. Default sqlite.' },
  data: { type: 'string', help: 'Use this SQLite folder instead, and keep it.' },
  'database-url': { type: 'string', help: 'Use this PostgreSQL database instead, and keep it.' },
};

/** The store that the options name, as `createEngine` takes it. */
export async function locateStore({ store = 'sqlite', data, 'database-url': databaseUrl }) {
  if (!Object.hasOwn(STORE_NAMES, store))
    throw new UsageError(`--store takes sqlite or postgres, not "${store}".`);
  if (databaseUrl !== undefined) return { databaseUrl };
  if (data !== undefined) return { data };
  return (await createStore(store)).location;
}

/** Deploys the model and starts the workers. */
export async function serveSms(mill) {
  await mill.deploy([MODEL]);
  for (const [type, step] of Object.entries(STEPS)) {
    mill.work(type, async (job) => step(job.variables), { concurrency: IN_FLIGHT });
  }
}

/** Runs the trial and closes `mill`. */
export async function runMillTrial(mill, plan, { keyed, enginePid }) {
  await serveSms(mill);
  const charge = async (cdr) => {
    const options = keyed ? { idempotencyKey: randomUUID() } : undefined;
    return (await mill.run(PROCESS_ID, { cdr }, options)).variables.charged;
  };
  const figures = await runTrial({ charge, levels: [IN_FLIGHT], enginePid }, plan);
  await mill.close();
  return figures;
}
