import type { Mill } from '../client/index.js';
import { stringifyJson } from '../protocol/index.js';
import { type ConnectionFlags, connectTo, targetOf } from './connection.js';

export interface AskFlags extends ConnectionFlags {
  json?: boolean;
}

/** Connects, calls, and prints the answer as JSON or as `describe` words it. */
export async function ask<T>(
  flags: AskFlags,
  call: (mill: Mill) => Promise<T>,
  describe: (answer: T) => string,
): Promise<T> {
  const mill = await connectTo(targetOf(flags));
  try {
    const answer = await call(mill);
    console.log(flags.json ? stringifyJson(answer ?? {}, 2) : describe(answer));
    return answer;
  } finally {
    await mill.close();
  }
}
