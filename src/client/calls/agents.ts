import type { Caller } from './caller.js';

export interface AgentCalls {}

export function agentCalls(_call: Caller): AgentCalls {
  return {};
}
