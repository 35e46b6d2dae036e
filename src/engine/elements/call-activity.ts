// A called process is a scope inside its caller's instance, so errors and cancellation cross it like any other.
import type { CallSettings } from '../../model/index.js';
import { encode, KEYS_PER_BLOCK, LIMITS } from '../../protocol/index.js';
import { TokenContext } from '../expressions.js';
import { Fault } from '../fault.js';
import { describeUnbound } from '../resources.js';
import type { Run } from '../run.js';
import { lookup } from '../scopes.js';
import type { Token } from '../state.js';
import { receive } from '../variables.js';

function depthOf(token: Token): number {
  let depth = 0;
  for (let scope = token.parent; scope; scope = scope.parent) depth++;
  return depth;
}

export function call(run: Run, token: Token, { processId, binding, async }: CallSettings): void {
  const id = new TokenContext(run, token).name(processId, 'the called process');
  const fault = (reason: string): Fault =>
    new Fault('CALLED_ELEMENT_ERROR', `At '${token.element.id}', ${reason}`);
  const definition = run.host.definitions.bindProcess(token.definition, id, binding);
  if (!definition)
    throw fault(describeUnbound(run.host.definitions, token.definition, 'process', id, binding));
  if (!definition.process.root.start) throw fault(`the process '${id}' has no start event without a trigger`);
  if (depthOf(token) >= LIMITS.scopeDepthMax)
    throw fault(`calling '${id}' would nest more than ${LIMITS.scopeDepthMax} scopes`);
  const called = run.emit({
    type: 'ProcessCalled',
    token: Math.ceil(run.instance.nextId / KEYS_PER_BLOCK) * KEYS_PER_BLOCK,
    // As a child of the caller's process, it keeps that process from ending and nothing else from going on.
    scope: async ? token.process.id : token.id,
    caller: token.id,
    definition: definition.key,
  });
  run.schedule(called, 'enter');
}

/** Gives a called process's variables to its call activity, leaving out what the caller has already. */
export function returnResults(run: Run, called: Token, caller: Token): void {
  const { behavior, outputs } = caller.element;
  if (behavior.kind !== 'call' || (!behavior.call.returnsAllVariables && !outputs)) return;
  const changed = [...(called.variables ?? [])].filter(([name, value]) => {
    const current = lookup(caller, name);
    return current !== value && (current === undefined || encode(current) !== encode(value));
  });
  receive(run, caller, Object.fromEntries(changed));
}
