import type { ModelPart } from '../../protocol/index.js';

/** One thing in a file that has an id, with all that is said about it. */
export interface Part extends ModelPart {
  readonly properties: Map<string, string>;
  /** Lists of other parts' ids whose order has a meaning, by the name under which a change is reported. */
  readonly orders: Map<string, string[]>;
  /** Whatever else decides only how it looks. */
  looks: string;
}

export type Parts = Map<string, Part>;

export function addPart(
  parts: Parts,
  id: string,
  type: string,
  name: unknown,
  parent: Part | undefined,
): Part {
  let free = id;
  // A form may use an id twice. The size is new each time, so this ends at once.
  while (parts.has(free)) free += `#${parts.size}`;
  const part: Part = {
    id: free,
    type,
    name: typeof name === 'string' && name !== '' ? name : null,
    parentId: parent?.id ?? null,
    bounds: null,
    waypoints: null,
    properties: new Map(),
    orders: new Map(),
    looks: '',
  };
  parts.set(free, part);
  return part;
}

export function addToOrder({ orders }: Part, name: string, id: string): void {
  const ids = orders.get(name) ?? [];
  orders.set(name, ids);
  ids.push(id);
}
