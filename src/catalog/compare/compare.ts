// What differs between two files, by id. Prefixes, white space and the order of elements do not count.
import {
  type ModelComparison,
  type ModelPart,
  type PropertyChange,
  TidemillError,
} from '../../protocol/index.js';
import { typeOfFile } from '../drafts.js';
import { bpmnParts } from './bpmn-parts.js';
import { dmnParts } from './dmn-parts.js';
import { formParts } from './form-parts.js';
import type { Part, Parts } from './part.js';

interface File {
  readonly name: string;
  readonly content: string;
}

const READERS = { bpmn: bpmnParts, dmn: dmnParts, form: formParts };

const describe = ({ properties, orders, looks, ...part }: Part): ModelPart => part;
const layoutOf = ({ bounds, waypoints, looks }: Part): string => JSON.stringify([bounds, waypoints, looks]);

function changesOf(old: Part, part: Part, before: Parts, after: Parts): PropertyChange[] {
  const changes: PropertyChange[] = [];
  const note = (property: string, was: string | null = null, is: string | null = null): void => {
    if (was !== is) changes.push({ property, before: was, after: is });
  };
  note('type', old.type, part.type);
  // When a process only gets another id, its elements have not gone anywhere.
  if (after.has(old.parentId ?? '') || before.has(part.parentId ?? ''))
    note('parent', old.parentId, part.parentId);
  for (const name of new Set([...old.properties.keys(), ...part.properties.keys()]))
    note(name, old.properties.get(name), part.properties.get(name));
  for (const [name, ids] of part.orders) {
    const oldIds = old.orders.get(name) ?? [];
    // A member that is added or removed is reported itself, and shifts the others without reordering them.
    const shared = (list: string[], other: string[]): string => {
      const members = new Set(other);
      return list.filter((id) => members.has(id)).join(', ');
    };
    note(name, shared(oldIds, ids), shared(ids, oldIds));
  }
  return changes;
}

export async function compareFiles(from: File, to: File): Promise<ModelComparison> {
  const [type, otherType] = [typeOfFile(from.name, from.content), typeOfFile(to.name, to.content)];
  if (type !== otherType) {
    throw new TidemillError(
      'INVALID_ARGUMENT',
      `${from.name} and ${to.name} cannot be compared: they are different types of file`,
    );
  }
  const before = await READERS[type](from.name, from.content);
  const after = await READERS[type](to.name, to.content);
  const removed = [...before.values()].filter(({ id }) => !after.has(id)).map(describe);
  const comparison: ModelComparison = { type, added: [], removed, changed: [], moved: [] };
  for (const part of after.values()) {
    const old = before.get(part.id);
    const properties = old ? changesOf(old, part, before, after) : [];
    if (!old) comparison.added.push(describe(part));
    else if (properties.length > 0) comparison.changed.push({ ...describe(part), properties });
    else if (layoutOf(old) !== layoutOf(part))
      comparison.moved.push({ ...describe(part), before: { bounds: old.bounds, waypoints: old.waypoints } });
  }
  return comparison;
}
