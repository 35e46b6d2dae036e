// A server with default settings, a quiet tenant in this process, and a flood from another process.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { connect } from '../../dist/client/index.js';
import { startChild } from '../harness/children.js';
import { contend } from '../harness/contender.js';
import { summariseTimes } from '../harness/load.js';
import { startTidemillServer } from '../harness/tidemill-server.js';
import { locateStore, MILL_OPTIONS, serveSms } from '../sms/mill-trial.js';
import { callRecord, PROCESS_ID } from '../sms/workload.js';

const QUIET_PER_SECOND = 40;
const WARM_UP_SECONDS = 4;

/** Open loop: a slow answer delays no later start. */
async function sendQuietly(mill, seconds) {
  const begin = performance.now();
  const runs = [];
  for (let index = 0; index < seconds * QUIET_PER_SECOND; index++) {
    await sleep(begin + (index * 1000) / QUIET_PER_SECOND - performance.now());
    const startedAt = performance.now();
    runs.push(mill.run(PROCESS_ID, { cdr: callRecord(index) }).then(() => performance.now() - startedAt));
  }
  return summariseTimes(await Promise.all(runs));
}

await contend(MILL_OPTIONS, async (values) => {
  const seconds = Number(values.seconds);
  const { credentials } = await startTidemillServer(await locateStore(values));
  const operator = await connect(credentials);
  await operator.createTenant({ id: 'quiet', admin: { username: 'owner', password: credentials.password } });
  await operator.close();
  const mill = await connect({ ...credentials, username: 'quiet/owner' });
  await serveSms(mill);
  await sendQuietly(mill, WARM_UP_SECONDS);
  const usual = await sendQuietly(mill, seconds);

  const { process: flood } = startChild(
    process.execPath,
    [fileURLToPath(new URL('flood.js', import.meta.url))],
    { stdio: ['ignore', 2, 2, 'ipc'] },
  );
  const ask = async (message) => (flood.send(message), (await once(flood, 'message'))[0]);
  const floodRateDuring = async (work) => {
    const [before, begin] = [await ask({}), performance.now()];
    const result = await work();
    return [((await ask({})).finished - before.finished) / ((performance.now() - begin) / 1000), result];
  };
  // The flood begins while the quiet tenant is at work, and its first seconds count.
  await ask({ credentials });
  const [floodMeanwhile, flooded] = await floodRateDuring(() => sendQuietly(mill, seconds));
  // Until the server has forgotten the quiet tenant.
  await sleep(11_000);
  const [floodAlone] = await floodRateDuring(() => sleep(WARM_UP_SECONDS * 1000));
  return { usual, flooded, floodAlone, floodMeanwhile };
});
