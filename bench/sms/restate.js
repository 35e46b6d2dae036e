// Contender: Restate's server, its service and the load, as three processes. The server calls out at
// start-up even with telemetry off, so this script first moves to a namespace that has loopback alone.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { connect } from 'node:net';
import { fileURLToPath } from 'node:url';
import { environmentWithout, startServer } from '../harness/children.js';
import { temporaryFolder } from '../harness/cleanup.js';
import { contend, Unavailable } from '../harness/contender.js';
import { isIsolated, rerunIsolated } from '../harness/isolation.js';
import { installedVersion, installPeers } from '../harness/peers.js';
import { readPlan, runTrial, TRIAL_OPTIONS } from './trial.js';

const LEVELS = [64, 256, 1000, 4000];
// Restate's default ports, which are always free in a new namespace.
const INGRESS = 'http://127.0.0.1:8080';
const ADMIN = 'http://127.0.0.1:9070';
const SERVICE_PORT = 9080;
const JSON_HEADERS = { 'content-type': 'application/json' };

/** The program itself: the package's launcher would put another process between us and its id. */
function serverProgram() {
  const name = `@restatedev/restate-server-${process.platform}-${process.arch}`;
  if (installedVersion(name) === undefined) throw new Unavailable(`${name} is not installed`);
  return createRequire(import.meta.url).resolve(`${name}/bin/restate-server`);
}

function startService() {
  const script = fileURLToPath(new URL('restate-service.js', import.meta.url));
  return startServer(
    'the Restate service',
    [process.execPath, ...process.execArgv, script, `${SERVICE_PORT}`],
    {
      env: { ...environmentWithout('RESTATE_'), NODE_ENV: 'production', RESTATE_LOGGING: 'ERROR' },
      isReady: async () => {
        const socket = connect(SERVICE_PORT, '127.0.0.1');
        await once(socket, 'connect');
        socket.destroy();
        return true;
      },
    },
  );
}

function startRestate() {
  const { path } = temporaryFolder();
  return startServer('restate-server', [serverProgram()], {
    cwd: path,
    // Nothing is inherited, because a proxy variable would divert its calls to the service.
    env: {
      HOME: path,
      RESTATE_LOG_FILTER: 'error',
      RESTATE_DISABLE_TELEMETRY: 'true',
      RESTATE_LISTEN_MODE: 'tcp',
      RESTATE_BIND_IP: '127.0.0.1',
      RESTATE_ADVERTISED_HOST: '127.0.0.1',
    },
    // Its data is about to be removed, so there is no reason to wait for a flush.
    stopSignal: 'SIGKILL',
    isReady: async () => (await registerService()) && (await fetch(`${INGRESS}/restate/health`)).ok,
  });
}

async function registerService() {
  const body = JSON.stringify({ uri: `http://127.0.0.1:${SERVICE_PORT}` });
  return (await fetch(`${ADMIN}/deployments`, { method: 'POST', headers: JSON_HEADERS, body })).ok;
}

/** Kept-alive connections through undici's pool: `fetch`, which Restate's own client uses, costs more CPU. */
async function createCharge() {
  const { Pool } = await import('undici');
  const pool = new Pool(INGRESS, { keepAliveTimeout: 60_000, connectTimeout: 60_000 });
  return async (cdr) => {
    const request = { method: 'POST', path: '/sms/charge', headers: JSON_HEADERS, body: JSON.stringify(cdr) };
    const { statusCode, body } = await pool.request(request);
    if (statusCode !== 200) throw new Error(`Restate answered ${statusCode}: ${await body.text()}`);
    return (await body.json()).charged;
  };
}

await contend(TRIAL_OPTIONS, async (values) => {
  const plan = readPlan(values);
  if (!isIsolated()) {
    await installPeers();
    return rerunIsolated();
  }

  const service = await startService();
  const server = await startRestate();
  const trial = runTrial({ charge: await createCharge(), levels: LEVELS }, plan);
  const figures = await Promise.race([service.failed, server.failed, trial]);
  const versions = {
    Restate: installedVersion('@restatedev/restate-server'),
    'Restate SDK': installedVersion('@restatedev/restate-sdk'),
  };
  return { ...figures, versions };
});
