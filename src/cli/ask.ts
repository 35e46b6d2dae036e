import type { Mill } from '../client/index.js';
import type { ConnectionFlags } from './connection.js';
import { connected, print } from './repair/terminal.js';

export interface AskFlags extends ConnectionFlags {
  json?: boolean;
}

/** Connects, calls, and prints the answer as JSON or as `describe` words it. */
export async function ask<T>(
  flags: AskFlags,
  call: (mill: Mill) => Promise<T>,
  describe: (answer: T) => string,
): Promise<T> {
  const answer = await connected(flags, call);
  print(flags, answer ?? {}, flags.json ? [] : describe(answer).split('\n'));
  return answer;
}
