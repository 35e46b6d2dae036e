import {
  isVariables,
  messageOf,
  parseJson,
  stringifyJson,
  TidemillError,
  type Value,
  type Variables,
} from '../../protocol/index.js';
import { addPart, addToOrder, type Part, type Parts } from './part.js';

const NO_PROPERTIES = new Set(['id', 'type', 'components', 'layout', 'exporter']);

const textOf = (value: Value | undefined): string | undefined =>
  typeof value === 'string' ? value : undefined;

function readProperty(part: Part, path: string, value: Value): void {
  if (!isVariables(value)) part.properties.set(path, textOf(value) ?? stringifyJson(value));
  else for (const [name, inner] of Object.entries(value)) readProperty(part, `${path}.${name}`, inner);
}

function readComponent(parts: Parts, component: Variables, parent: Part | undefined, position: number): void {
  const id = textOf(component.id) ?? textOf(component.key) ?? `${parent?.id ?? 'form'}[${position + 1}]`;
  const type = parent ? (textOf(component.type) ?? 'component') : 'form';
  const part = addPart(parts, id, type, component.label, parent);
  part.looks = stringifyJson(component.layout ?? null);
  if (parent) addToOrder(parent, 'order of fields', part.id);
  for (const [name, value] of Object.entries(component))
    if (!NO_PROPERTIES.has(name)) readProperty(part, name, value);
  const inner = Array.isArray(component.components) ? component.components : [];
  for (const [index, one] of inner.entries()) if (isVariables(one)) readComponent(parts, one, part, index);
}

export function formParts(file: string, source: string): Parts {
  let form: unknown;
  try {
    form = parseJson(source);
  } catch (error) {
    throw new TidemillError('INVALID_ARGUMENT', `${file}: ${messageOf(error)}`);
  }
  if (!isVariables(form))
    throw new TidemillError('INVALID_ARGUMENT', `${file}: a form must be a JSON object`);
  const parts: Parts = new Map();
  readComponent(parts, form, undefined, 0);
  return parts;
}
