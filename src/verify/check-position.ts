import type { Process } from '../model/index.js';
import type { CheckOptions, Finding, Verdict } from '../protocol/index.js';
import { Explorer, type Position } from './behavior/explorer.js';
import { Budget } from './budget.js';
import { verdictOf } from './check-files.js';

/** The instance may move while the check gives it a turn. */
function copyOf({ element, joins, interrupted, children }: Position): Position {
  return { element, joins: joins && new Map(joins), interrupted, children: children.map(copyOf) };
}

/** Whether an instance can still finish. It reports only `deadlock` and `no-completion`, with steps from the position. */
export async function checkFrom(
  process: Process,
  position: Position,
  options?: CheckOptions,
): Promise<{ verdict: Verdict; problems: Finding[] }> {
  const conditional = new Set(process.flows.filter(({ condition }) => condition));
  const sketch = { process, isExecutable: true, conditional, problems: [] };
  const rules = { budget: new Budget(options), reportsMerges: false, reduces: true };
  const problems = await new Explorer(sketch, rules).explore(copyOf(position));
  return { verdict: verdictOf(problems), problems };
}
