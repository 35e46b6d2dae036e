import { stringifyJson, type Value, type VariableRecord } from '../../protocol/index.js';
import type { Replay } from '../replay.js';
import { type Searchable, searchable } from '../searchable.js';

const PREVIEW_LENGTH_MAX = 8191;

interface Variable {
  readonly id: number;
  readonly scope: number;
  readonly name: string;
  value: Value;
}

/** Values are whole, so that filters see all of them. `isTruncated` says whether a preview would be cut. */
function variablesOf({ instance, owner, steps }: Replay): VariableRecord[] {
  const variables = new Map<string, Variable>();
  for (const { event, firstId } of steps) {
    if (event.type !== 'VariablesSet') continue;
    let nextId = firstId;
    for (const [name, value] of Object.entries(event.values)) {
      const address = `${event.scope} ${name}`;
      const known = variables.get(address);
      if (known) known.value = value;
      else variables.set(address, { id: nextId++, scope: event.scope, name, value });
    }
  }
  return Array.from(variables.values(), ({ id, scope, name, value }) => {
    const text = stringifyJson(value);
    return {
      variableKey: instance.keyOf(id),
      scopeKey: instance.keyOf(scope),
      ...owner,
      name,
      value: text,
      isTruncated: text.length > PREVIEW_LENGTH_MAX,
    };
  });
}

export function truncated(variable: VariableRecord): VariableRecord {
  if (!variable.isTruncated) return variable;
  // Half a surrogate pair is not text.
  return { ...variable, value: variable.value.slice(0, PREVIEW_LENGTH_MAX).replace(/\p{Surrogate}$/u, '') };
}

export const VARIABLE_RECORDS: Searchable<VariableRecord> = searchable<VariableRecord>({
  noun: 'variable',
  key: 'variableKey',
  age: ['processInstanceKey', 'variableKey'],
  fields: {
    variableKey: { kind: 'key', locates: true },
    scopeKey: { kind: 'key', locates: true },
    processInstanceKey: { kind: 'key', locates: true, ofInstance: true },
    rootProcessInstanceKey: { kind: 'key', ofInstance: true },
    tenantId: { kind: 'text', ofInstance: true },
    name: { kind: 'text' },
    value: { kind: 'text' },
    isTruncated: { kind: 'flag' },
  },
  itemsOf: variablesOf,
});
