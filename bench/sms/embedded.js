// Contender: Tidemill's engine, its workers and the load, all in this process.
import { contend } from '../harness/contender.js';
import { locateStore, MILL_OPTIONS, runMillTrial } from './mill-trial.js';
import { readPlan } from './trial.js';

await contend(MILL_OPTIONS, async (values) => {
  const plan = readPlan(values);
  const { createEngine } = await import('../../dist/index.js');
  const mill = await createEngine(await locateStore(values));
  return runMillTrial(mill, plan, { keyed: values.keyed, enginePid: process.pid });
});
