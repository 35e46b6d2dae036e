import type { Secret } from '../../protocol/index.js';
import type { Caller } from './caller.js';

export interface AgentCalls {
  /** Their names and hosts. No call gives a value. */
  getSecrets(): Promise<Secret[]>;
  /** `hosts` limits where it may be sent. Without them, a secret that exists keeps its own. */
  setSecret(name: string, value: string, options?: { hosts?: string[] | undefined }): Promise<Secret>;
  /** Says whether there was one. */
  deleteSecret(name: string): Promise<boolean>;
}

export function agentCalls(call: Caller): AgentCalls {
  return {
    getSecrets: () => call('getSecrets', {}),
    setSecret: (name, value, options) => call('setSecret', { ...options, name, value }),
    deleteSecret: async (name) => (await call('deleteSecret', { name })).wasDeleted,
  };
}
