import { expect } from 'vitest';
import { compileBpmn, type Element, type Process } from '../../src/model/index.js';
import { diagramFaults } from './diagram-faults.js';

export interface Buildable {
  build(): { name: string; content: string };
}

/** Compiles what was built. Every model that passes through here has its diagram checked too. */
export async function compiled(builder: Buildable) {
  const { name, content } = builder.build();
  const [process] = (await compileBpmn(name, content)) as [Process];
  expect(await diagramFaults(content)).toEqual([]);
  // The last one, because a loop's body shares the id of its activity and comes first.
  const element = (id: string) => process.elements.findLast((other) => other.id === id) as Element;
  const flows = process.flows.map(
    ({ source, target, condition }) =>
      `${source.id} > ${target.id}${condition ? ` if ${condition.source}` : ''}`,
  );
  return { process, element, flows, content };
}

export const value = (value: unknown) => ({ value });
export const feel = (source: string) => ({ expression: { source } });
