// Commands that send one message, signal or question to a server.
import type { Mill } from '../../client/index.js';
import { stringifyJson, type Variables } from '../../protocol/index.js';
import { type ConnectionFlags, connectTo, targetOf } from '../connection.js';
import type { ExitStatus } from '../failure.js';
import { parseVariables } from '../variables-flag.js';

export interface EventFlags extends ConnectionFlags {
  variables?: string;
  json?: boolean;
}

export interface PublishFlags extends EventFlags {
  correlationKey?: string;
  /** In milliseconds. */
  timeToLive?: number;
  messageId?: string;
}

async function ask<T>(
  flags: EventFlags,
  call: (mill: Mill, variables: Variables) => Promise<T>,
  describe: (answer: T) => string,
): Promise<T> {
  const variables = parseVariables(flags.variables ?? '{}');
  const mill = await connectTo(targetOf(flags));
  try {
    const answer = await call(mill, variables);
    console.log(flags.json ? stringifyJson(answer, 2) : describe(answer));
    return answer;
  } finally {
    await mill.close();
  }
}

export async function publish(name: string, flags: PublishFlags): Promise<ExitStatus> {
  const { correlationKey, timeToLive: timeToLiveMs, messageId } = flags;
  if (timeToLiveMs === undefined && messageId === undefined) {
    await ask(
      flags,
      (mill, variables) => mill.correlateMessage(name, { correlationKey, variables }),
      ({ processInstanceKey }) => `Instance ${processInstanceKey} took the message`,
    );
  } else {
    await ask(
      flags,
      (mill, variables) => mill.publishMessage(name, { correlationKey, variables, timeToLiveMs, messageId }),
      ({ messageKey }) => `Published the message ${messageKey}`,
    );
  }
  return 0;
}

export async function signal(name: string, flags: EventFlags): Promise<ExitStatus> {
  await ask(
    flags,
    (mill, variables) => mill.broadcastSignal(name, variables),
    ({ signalKey }) => `Broadcast the signal ${signalKey}`,
  );
  return 0;
}

export async function decide(decisionId: string, flags: EventFlags): Promise<ExitStatus> {
  const result = await ask(
    flags,
    (mill, variables) => mill.evaluateDecision(decisionId, variables),
    ({ failureMessage, output }) => failureMessage ?? output,
  );
  return result.failureMessage === null ? 0 : 1;
}
