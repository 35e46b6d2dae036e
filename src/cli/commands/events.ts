// Commands that send one message, signal or question to a server.
import type { Variables } from '../../protocol/index.js';
import { ask, type AskFlags } from '../ask.js';
import type { ExitStatus } from '../failure.js';
import { parseVariables } from '../variables-flag.js';

export interface EventFlags extends AskFlags {
  variables?: string;
}

export interface PublishFlags extends EventFlags {
  correlationKey?: string;
  /** In milliseconds. */
  timeToLive?: number;
  messageId?: string;
}

const variablesOf = (flags: EventFlags): Variables => parseVariables(flags.variables ?? '{}');

export async function publish(name: string, flags: PublishFlags): Promise<ExitStatus> {
  const { correlationKey, timeToLive: timeToLiveMs, messageId } = flags;
  const variables = variablesOf(flags);
  if (timeToLiveMs === undefined && messageId === undefined) {
    await ask(
      flags,
      (mill) => mill.correlateMessage(name, { correlationKey, variables }),
      ({ processInstanceKey }) => `Instance ${processInstanceKey} took the message`,
    );
  } else {
    await ask(
      flags,
      (mill) => mill.publishMessage(name, { correlationKey, variables, timeToLiveMs, messageId }),
      ({ messageKey }) => `Published the message ${messageKey}`,
    );
  }
  return 0;
}

export async function signal(name: string, flags: EventFlags): Promise<ExitStatus> {
  const variables = variablesOf(flags);
  await ask(
    flags,
    (mill) => mill.broadcastSignal(name, variables),
    ({ signalKey }) => `Broadcast the signal ${signalKey}`,
  );
  return 0;
}

export async function decide(decisionId: string, flags: EventFlags): Promise<ExitStatus> {
  const variables = variablesOf(flags);
  const result = await ask(
    flags,
    (mill) => mill.evaluateDecision(decisionId, variables),
    ({ failureMessage, output }) => failureMessage ?? output,
  );
  return result.failureMessage === null ? 0 : 1;
}
