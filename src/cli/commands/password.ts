import { existsSync } from 'node:fs';
import { stringifyJson } from '../../protocol/index.js';
import { setPassword } from '../../server/index.js';
import { type ExitStatus, UsageError } from '../failure.js';
import { newPassword } from '../new-password.js';
import type { StoreChoice } from '../server-flags.js';

export interface PasswordFlags {
  stdin?: boolean;
  json?: boolean;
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
  const { password: chosen, generated } = await newPassword(flags);
  await setPassword(store, username, chosen);
  if (flags.json) console.log(stringifyJson({ username, password: generated }));
  else console.log(`The password of ${username} is ${generated ? `now ${generated}` : 'changed'}`);
  return 0;
}
