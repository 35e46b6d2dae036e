import type { Flow } from '../../model/index.js';
import type { Run } from '../run.js';
import type { Token } from '../state.js';

/** Whether the join fires. It counts by flow, so two tokens on one flow do not stand in for another's. */
export function reachParallelJoin(run: Run, scope: Token, flow: Flow): boolean {
  run.emit({ type: 'JoinReached', scope: scope.id, flow: flow.index });
  if (!flow.target.incoming.every(({ index }) => scope.joins?.has(index))) return false;
  run.emit({ type: 'JoinPassed', scope: scope.id, element: flow.target.index });
  return true;
}
