// Makes a fresh clone usable in one command: installs and builds only what is missing or out of date.
import { execSync } from 'node:child_process';
import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
const run = (command) => execSync(command, { cwd: root, stdio: ['ignore', 2, 2] });

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error('Installing dependencies. SQLite may have to be compiled, which takes a minute or two.');
  run('npm ci --include=dev');
}

const stamp = 'dist/.tsbuildinfo';
const sources = readdirSync(join(root, 'src'), { recursive: true }).map((path) => join('src', path));
if (sources.some((path) => changedAt(path) > changedAt(stamp))) {
  run('npm run build');
  // The compiler leaves the stamp alone when a touched file has the same content.
  utimesSync(join(root, stamp), new Date(), new Date());
}
