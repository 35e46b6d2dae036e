// Whatever a script starts or creates is registered here, so that it also goes on a failure or a signal.
import { chmodSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { UsageError } from './options.js';

const pending = [];
let ending = false;

/** Registers `release`, and returns a function that runs it early. It runs once either way. */
export function defer(release) {
  let released;
  const once = () => {
    released ??= (async () => release())().finally(() => pending.splice(pending.indexOf(once), 1));
    return released;
  };
  pending.push(once);
  return once;
}

/** Registers a thing that is still starting, so that a signal in the meantime does not leave it behind. */
export async function acquire(starting, release) {
  const releaseNow = defer(() => starting.then(release, () => {}));
  return [await starting, releaseNow];
}

/** True once the script is on its way out, when its children's deaths are no news. */
export function isEnding() {
  return ending;
}

export function temporaryFolder() {
  const path = mkdtempSync(join(tmpdir(), 'tidemill-bench-'));
  // Under root, PostgreSQL runs as another user, and may have its folder inside this one.
  chmodSync(path, 0o711);
  return { path, remove: defer(() => rm(path, { recursive: true, force: true, maxRetries: 3 })) };
}

async function end(status, error) {
  if (ending) return;
  ending = true;
  if (error) console.error(error instanceof UsageError ? error.message : error);
  // Newest first: a process stops before its folder goes.
  while (pending.length > 0) {
    await pending
      .at(-1)()
      .catch((failure) => console.error('Could not clean up:', failure));
  }
  // The callback waits for output that a pipe has not taken yet.
  process.stdout.write('', () => process.exit(status));
}

/** Runs the body of a script, cleans up, and exits with the status that the body returned. */
export async function runThenCleanUp(body) {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => end(128 + constants.signals[signal]));
  }
  // The channel to a parent closes even when that parent is killed outright.
  process.on('disconnect', () => end(1));
  process.on('uncaughtException', (error) => end(1, error));
  try {
    await end(await body());
  } catch (error) {
    await end(error instanceof UsageError ? 2 : 1, error);
  }
}
