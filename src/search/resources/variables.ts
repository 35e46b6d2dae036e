import type { Token } from '../../engine/index.js';
import { stringifyJson, type VariableRecord } from '../../protocol/index.js';
import { OWNER_FIELDS } from '../fields.js';
import type { Replay } from '../replay.js';
import { type Searchable, searchable } from '../searchable.js';

const PREVIEW_LENGTH_MAX = 8191;

/** Values are whole, so that filters see all of them. `isTruncated` says whether a preview would be cut. */
function variablesOf(replay: Replay): VariableRecord[] {
  const { instance, lives } = replay;
  // Many called processes may have been handed one large value.
  const texts = new Map<unknown, string>();
  return [...lives.values()].flatMap(({ token, variableIds }) =>
    Array.from(token.variables ?? [], ([name, value], index) => {
      const text = texts.get(value) ?? stringifyJson(value);
      texts.set(value, text);
      return {
        variableKey: instance.keyOf(variableIds[index] as number),
        scopeKey: instance.keyOf(token.id),
        ...replay.ownerOf(token),
        name,
        value: text,
        isTruncated: text.length > PREVIEW_LENGTH_MAX,
      };
    }),
  );
}

/** The variables of a token and of the scopes around it. `effective` leaves out those that an inner one hides. */
export function visibleVariableKeys({ instance, lives }: Replay, token: Token, effective: boolean): string[] {
  const keys: string[] = [];
  const seen = new Set<string>();
  for (let scope: Token | undefined = token; scope; scope = scope.outer) {
    const ids = lives.get(scope.id)?.variableIds ?? [];
    for (const [index, name] of [...(scope.variables?.keys() ?? [])].entries()) {
      if (!effective || !seen.has(name)) keys.push(instance.keyOf(ids[index] as number));
      seen.add(name);
    }
  }
  return keys;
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
    ...OWNER_FIELDS,
    name: { kind: 'text' },
    value: { kind: 'text' },
    isTruncated: { kind: 'flag' },
  },
  itemsOf: variablesOf,
});
