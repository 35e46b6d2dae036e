// Which flows a token takes when conditions decide.
import type { Flow } from '../../model/index.js';
import { TokenContext } from '../expressions.js';
import { Fault } from '../fault.js';
import type { Run } from '../run.js';
import type { Token } from '../state.js';

/** An exclusive gateway takes the first flow that holds, and anything else all that do. Else the default. */
export function chooseFlows(run: Run, token: Token): readonly Flow[] {
  const forced = run.probe?.flowsOf(token);
  if (forced) return forced;
  const { id, outgoing, defaultFlow, behavior, isActivity } = token.element;
  const context = new TokenContext(run, token);
  const chosen: Flow[] = [];
  for (const flow of outgoing) {
    if (flow === defaultFlow || (flow.condition && !context.condition(flow.condition, 'the condition')))
      continue;
    chosen.push(flow);
    if (behavior.kind === 'exclusive') break;
  }
  // After an activity, a flow without a condition is always taken and has no say about the default.
  const decided = isActivity ? chosen.some(({ condition }) => condition) : chosen.length > 0;
  if (!decided && defaultFlow) chosen.push(defaultFlow);
  if (chosen.length > 0) return chosen;
  const conditions = outgoing.map(({ condition }) => `'${condition?.source ?? ''}'`).join(', ');
  throw new Fault(
    'CONDITION_ERROR',
    `At '${id}', no condition is true (${conditions}) and there is no default flow`,
  );
}
