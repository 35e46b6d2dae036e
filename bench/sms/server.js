// Contender: `tidemill serve` in a process of its own, with the client, workers and load in this one.
import { contend } from '../harness/contender.js';
import { startTidemillServer } from '../harness/tidemill-server.js';
import { locateStore, MILL_OPTIONS, runMillTrial } from './mill-trial.js';
import { readPlan } from './trial.js';

await contend(MILL_OPTIONS, async (values) => {
  const plan = readPlan(values);
  const { connect } = await import('../../dist/client/index.js');
  const server = await startTidemillServer(await locateStore(values));
  const mill = await connect(server.credentials);
  return Promise.race([
    server.failed,
    runMillTrial(mill, plan, { keyed: values.keyed, enginePid: server.pid }),
  ]);
});
