// Contender: DBOS on PostgreSQL. The workflow is called directly, since a queue would add its polling.
import { defer } from '../harness/cleanup.js';
import { contend } from '../harness/contender.js';
import { installedVersion, installPeers } from '../harness/peers.js';
import { createStore } from '../harness/stores.js';
import { readPlan, runTrial, TRIAL_OPTIONS } from './trial.js';
import { chargeInCode } from './workload.js';

const LEVELS = [4, 8, 16, 32, 64, 256];
// Connections open on demand, so a large pool lets the sweep find the best number of those too.
const POOL_SIZE = 64;

const OPTIONS = {
  ...TRIAL_OPTIONS,
  'database-url': { type: 'string', help: 'Use this PostgreSQL database, and keep it. Default a new one.' },
};

// DBOS's launch trips a deprecation warning in pg, which would clutter the progress.
process.noDeprecation = true;

await contend(OPTIONS, async (values) => {
  const plan = readPlan(values);
  await installPeers();
  const { DBOS } = await import('@dbos-inc/dbos-sdk');
  const durably = (name, action) => DBOS.runStep(action, { name });
  const workflow = DBOS.registerWorkflow((cdr) => chargeInCode(cdr, durably), { name: 'charge' });

  DBOS.setConfig({
    name: 'sms-bench',
    systemDatabaseUrl: values['database-url'] ?? (await createStore('postgres')).location.databaseUrl,
    systemDatabasePoolSize: POOL_SIZE,
    logLevel: 'error',
    enableOTLP: false,
  });
  await DBOS.launch();
  defer(() => DBOS.shutdown());

  const charge = async (cdr) => (await workflow(cdr)).charged;
  const figures = await runTrial({ charge, levels: LEVELS }, plan);
  return { ...figures, versions: { DBOS: installedVersion('@dbos-inc/dbos-sdk') } };
});
