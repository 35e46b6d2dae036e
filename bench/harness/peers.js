// The peers are large and have licences of their own, so they stay out of the package's dependencies.
import { existsSync, readFileSync } from 'node:fs';
import { startChild } from './children.js';
import { Unavailable } from './contender.js';
import { progress } from './output.js';

const bench = new URL('../', import.meta.url);
const readJson = (path) => JSON.parse(readFileSync(new URL(path, bench), 'utf8'));

export function installedVersion(name) {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(new URL(manifest, bench)) ? readJson(manifest).version : undefined;
}

/** Installs the lockfile's versions unless they are there already. */
export async function installPeers() {
  const { packages } = readJson('package-lock.json');
  const isCurrent = (name) => installedVersion(name) === packages[`node_modules/${name}`].version;
  if (Object.keys(packages[''].dependencies).every(isCurrent)) return;

  progress('Installing the peers');
  // No peer needs an install script, and one of Restate's dependencies uses its script for analytics.
  const args = ['ci', '--prefix', '.', '--ignore-scripts', '--no-audit', '--no-fund'];
  const npm = startChild('npm', args, { cwd: bench, stdio: ['ignore', 2, 2] });
  const { status, how } = await npm.ended;
  if (status !== 0) throw new Unavailable(`the peers could not be installed: npm ci ${how}`);
}
