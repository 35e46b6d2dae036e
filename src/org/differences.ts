import { isDeepStrictEqual } from 'node:util';
import type { ImportChange } from '../protocol/index.js';
import type { Change } from './draft.js';
import { storedView } from './views.js';

export function actionOf({ before, after }: Change): ImportChange['action'] {
  if (!before) return 'add';
  if (before.isWrittenOff === after.isWrittenOff) return 'change';
  return after.isWrittenOff ? 'write-off' : 'reinstate';
}

/** The fields that a change sets, for the audit log and for previews. */
export function differencesOf({ type, before, after }: Change): ImportChange['fields'] {
  const earlier = new Map<string, unknown>(before ? Object.entries(storedView(type, before)) : []);
  const fields: ImportChange['fields'] = [];
  for (const [name, value] of Object.entries(storedView(type, after)) as [string, unknown][]) {
    const was = earlier.get(name) ?? (Array.isArray(value) ? [] : null);
    if (name !== 'id' && name !== 'username' && !isDeepStrictEqual(was, value))
      fields.push({ name, before: was, after: value });
  }
  return fields;
}
