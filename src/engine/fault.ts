import { type IncidentType, storableText, TidemillError } from '../protocol/index.js';
import type { Run } from './run.js';
import type { Retry, Token } from './state.js';

/**
 * Thrown by a step that cannot go on. The lifecycle turns it into an incident on that step's token.
 * Thrown outside a step, by what a caller has sent, it refuses the command.
 */
export class Fault extends TidemillError {
  constructor(
    readonly errorType: IncidentType,
    message: string,
  ) {
    super('INVALID_ARGUMENT', message);
  }
}

/** Rethrows what is no fault of the model or its data. */
export function toFault(error: unknown, token: Token): Fault {
  if (error instanceof Fault) return error;
  if (!(error instanceof TidemillError)) throw error;
  return new Fault(
    error.code === 'PAYLOAD_TOO_LARGE' ? 'MESSAGE_SIZE_EXCEEDED' : 'UNKNOWN',
    `At '${token.element.id}': ${error.message}`,
  );
}

export function clearIncident(run: Run, token: Token): void {
  if (token.incident) run.emit({ type: 'IncidentResolved', incident: token.incident.id });
}

export function raiseIncident(run: Run, token: Token, fault: Fault, retry: Retry): void {
  clearIncident(run, token);
  run.emit({
    type: 'IncidentRaised',
    incident: run.instance.nextId,
    token: token.id,
    errorType: fault.errorType,
    message: storableText(fault.message),
    retry,
  });
}
