// Whether a token stands still. A suspended process takes results, and parks the steps that they lead to.
import type { Run } from './run.js';
import { type Instance, type Job, type Step, SUSPENSION, type Token } from './state.js';
import { processesAround } from './tree.js';

/** Why a token stands still, as far as the instance knows. A cancelled task's listeners run in any case. */
export function suspensionOf(token: Token): number {
  let bits = 0;
  if (token.state === 'active') for (const { suspension } of processesAround(token)) bits |= suspension;
  return bits;
}

export function isSuspendedByOperator(token: Token): boolean {
  return (suspensionOf(token) & SUSPENSION.operator) !== 0;
}

/** Pausing a process touches none of its instances: each learns of it here, when it is about to move. */
export function isSuspended(run: Run, token: Token): boolean {
  if (!run.mayBeSuspended || token.state !== 'active') return false;
  for (const { id, suspension, definition } of processesAround(token)) {
    if ((suspension & SUSPENSION.pause) === 0 && run.host.isPaused?.(definition))
      run.emit({ type: 'ProcessSuspended', token: id, cause: 'pause' });
  }
  return suspensionOf(token) !== 0;
}

export function park(run: Run, token: Token, step: Step): void {
  if (!token.parked?.includes(step)) run.emit({ type: 'StepParked', token: token.id, step });
}

/** Resuming offers a suspended job again. */
export function isOnOffer({ suspendedCount }: Instance, { state, token }: Job): boolean {
  return state === 'ready' && (suspendedCount === 0 || suspensionOf(token) === 0);
}
