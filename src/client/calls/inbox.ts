import type { Caller } from './caller.js';

export interface InboxCalls {}

export function inboxCalls(_call: Caller): InboxCalls {
  return {};
}
