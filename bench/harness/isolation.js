// Runs a script, and all that it starts, in a network namespace that has loopback alone.
import { spawnSync } from 'node:child_process';
import { readlinkSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { startChild } from './children.js';
import { reportOf, Unavailable } from './contender.js';

const OUTER_NAMESPACE = 'BENCH_OUTER_NAMESPACE';
// `ip` is in sbin, which an ordinary user's PATH often lacks.
const PATH = `${process.env.PATH}:/usr/sbin:/sbin`;

const currentNamespace = () => readlinkSync('/proc/self/ns/net');

/** True inside `rerunIsolated`. Asks the kernel, so that a stray variable is not enough. */
export function isIsolated() {
  const outer = process.env[OUTER_NAMESPACE];
  if (outer === undefined) return false;
  const addresses = Object.values(networkInterfaces()).flat();
  if (outer !== currentNamespace() && addresses.every(({ internal }) => internal)) return true;
  throw new Unavailable(`${OUTER_NAMESPACE} is set, but this is no new namespace with loopback alone`);
}

function unshareArguments(command) {
  const user = process.getuid() === 0 ? [] : ['--map-root-user'];
  return ['--net', ...user, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...command];
}

function checkIsolationWorks() {
  if (process.platform !== 'linux') throw new Unavailable('it needs a Linux network namespace');
  const options = { env: { ...process.env, PATH }, encoding: 'utf8' };
  for (const [program, debianPackage] of Object.entries({ unshare: 'util-linux', ip: 'iproute2' })) {
    if (spawnSync(program, ['-V'], options).error) {
      throw new Unavailable(`its network namespace needs \`${program}\` (apt-get install ${debianPackage})`);
    }
  }
  const trial = spawnSync('unshare', unshareArguments(['true']), options);
  if (trial.status !== 0) {
    throw new Unavailable(`a network namespace could not be made (${trial.stderr.trim()})`);
  }
}

/** Runs the current contender again inside a new namespace, and resolves to its report. */
export function rerunIsolated() {
  checkIsolationWorks();
  const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  return reportOf(
    startChild('unshare', unshareArguments(command), {
      stdio: ['ignore', 2, 2, 'ipc'],
      env: { ...process.env, PATH, [OUTER_NAMESPACE]: currentNamespace() },
    }),
  );
}
