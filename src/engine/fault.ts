import { type IncidentType, storableText } from '../protocol/index.js';
import type { Run } from './run.js';
import type { Retry, Token } from './state.js';

/** Thrown by a step that cannot go on. The lifecycle turns it into an incident on that step's token. */
export class Fault extends Error {
  constructor(
    readonly errorType: IncidentType,
    message: string,
  ) {
    super(message);
  }
}

export function raiseIncident(run: Run, token: Token, fault: Fault, retry: Retry): void {
  run.emit({
    type: 'IncidentRaised',
    incident: run.instance.nextId,
    token: token.id,
    errorType: fault.errorType,
    message: storableText(fault.message),
    retry,
  });
}
