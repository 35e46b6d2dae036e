// `{{secrets.NAME}}` in texts. A mark tells a reference that a model or a setting wrote from one that came as data.
import { randomBytes } from 'node:crypto';
import { isVariables } from '../protocol/index.js';

export const SECRET_NAME = /^[A-Za-z0-9_][\w.-]{0,127}$/;

/** Never stored or sent, so no data can imitate it. */
const MARK = randomBytes(12).toString('hex');
export const REFERENCE = /\{\{ *secrets\.([\w.-]{1,128}) *\}\}/g;
export const MARKED_REFERENCE = new RegExp(`\\{\\{${MARK} *secrets\\.([\\w.-]{1,128}) *\\}\\}`, 'g');
const EITHER = new RegExp(`\\{\\{(${MARK})? *secrets\\.([\\w.-]{1,128}) *\\}\\}`, 'g');

/** A copy with each text changed, in lists and plain objects. Names stay as they are. */
export function mapTexts<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => mapTexts(item, change)) as T;
  if (!isVariables(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapTexts(item, change)])) as T;
}

/** The names of the secrets that the value's texts refer to. */
export function referencesIn(value: unknown, reference = REFERENCE): string[] {
  const names = new Set<string>();
  const search = (item: unknown): void => {
    if (Array.isArray(item) || isVariables(item)) Object.values(item).forEach(search);
    else if (typeof item === 'string' && item.includes('{{'))
      for (const [, name] of item.matchAll(reference)) names.add(name as string);
  };
  search(value);
  return [...names];
}

const marked = (reference: string): string => `{{${MARK}${reference.slice(2)}`;

export function markReferences(text: string): string {
  return text.replace(REFERENCE, marked);
}

/**
 * `actual` is a text as the instance holds it, and `model` the same text worked out again with the model's
 * references marked. Gives `actual` with those marks, or undefined if they cannot be placed.
 */
export function settleMarks(actual: string, model: string): string | undefined {
  if (!model.includes(MARK)) return actual;
  if (model.replaceAll(MARK, '') === actual) return model;
  // A part has changed since, such as the time. It is still clear if the model accounts for every reference.
  const written = [...model.matchAll(EITHER)].filter(([, mark]) => mark).map(([, , name]) => name);
  const present = [...actual.matchAll(REFERENCE)].map(([, name]) => name);
  return present.length === 0 || written.join() === present.join() ? markReferences(actual) : undefined;
}
