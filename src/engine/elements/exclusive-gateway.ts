import type { Flow } from '../../model/index.js';
import { TokenContext } from '../expressions.js';
import { Fault } from '../fault.js';
import type { Run } from '../run.js';
import type { Token } from '../state.js';

/** The first flow whose condition holds, else the default. A gateway with no way out ends its path. */
export function chooseFlow(run: Run, token: Token): readonly Flow[] {
  const { id, outgoing, defaultFlow } = token.element;
  if (outgoing.length < 2 && !outgoing[0]?.condition) return outgoing;
  const context = new TokenContext(run, token);
  for (const flow of outgoing) {
    if (flow === defaultFlow) continue;
    if (!flow.condition || context.condition(flow.condition, 'the condition')) return [flow];
  }
  if (defaultFlow) return [defaultFlow];
  const conditions = outgoing.map(({ condition }) => `'${condition?.source ?? ''}'`).join(', ');
  throw new Fault(
    'CONDITION_ERROR',
    `At '${id}', no condition is true (${conditions}) and there is no default flow`,
  );
}
