import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { stringifyJson } from '../../protocol/index.js';
import { setPassword } from '../../server/index.js';
import { type ExitStatus, UsageError } from '../failure.js';
import type { StoreChoice } from '../server-flags.js';

export interface PasswordFlags {
  stdin?: boolean;
  json?: boolean;
}

async function readPassword(): Promise<string> {
  const typed = (await text(process.stdin)).replace(/\r?\n$/, '');
  if (/^.+$/.test(typed)) return typed;
  throw new UsageError('Standard input must hold the new password, on one line');
}

export async function password(
  store: StoreChoice,
  username: string,
  flags: PasswordFlags,
): Promise<ExitStatus> {
  // Opening would create an empty store, and the real one would keep its old password.
  if ('data' in store && !existsSync(store.data)) {
    throw new UsageError(`There is no store in ${store.data}: pass the server's --data or --database-url`);
  }
  const generated = flags.stdin ? undefined : randomBytes(16).toString('hex');
  await setPassword(store, username, generated ?? (await readPassword()));
  if (flags.json) console.log(stringifyJson({ username, password: generated }));
  else console.log(`The password of ${username} is ${generated ? `now ${generated}` : 'changed'}`);
  return 0;
}
