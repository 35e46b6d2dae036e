// Facts about a partition rather than an instance. They are journalled, and are in no instance's history.
import { EventCodec } from '../engine/index.js';
import type { StartKeyRow } from '../store/index.js';

/** Names one start of one client, so that sending it again starts nothing. */
export interface RequestId {
  readonly client: string;
  readonly sequence: number;
  /** The client has the answer to every start below this, and will not send it again. */
  readonly answeredBelow: number;
}

export interface FirstStart {
  readonly instanceId: number;
  readonly definitionKey: number;
}

export type Note =
  | { readonly type: 'SequenceReached'; readonly sequence: number }
  | ({ readonly type: 'RequestSeen' } & RequestId & FirstStart)
  | {
      readonly type: 'ClientSeen';
      readonly client: string;
      readonly answeredBelow: number;
      readonly seenAt: number;
    }
  | ({ readonly type: 'StartKeyTaken' } & StartKeyRow);

/** The stored form: a code, then these fields. Neither may ever change; a new form takes a new code. */
export const NOTE_CODEC = new EventCodec<Note>({
  SequenceReached: [1, 'sequence'],
  RequestSeen: [2, 'client', 'sequence', 'answeredBelow', 'instanceId', 'definitionKey'],
  ClientSeen: [3, 'client', 'answeredBelow', 'seenAt'],
  StartKeyTaken: [4, 'tenant', 'processId', 'key', 'instanceId', 'definitionKey', 'expiresAt'],
});
