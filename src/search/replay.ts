import { apply, type DefinitionLookup, type Event, Instance, type Item, Token } from '../engine/index.js';
import type { Definition } from '../model/index.js';

export interface Step {
  readonly event: Event;
  /** What the event is about, in its final state. */
  readonly subject: Item;
  readonly time: number;
  /** The worker that a lease at this step went to. */
  readonly worker: string;
  /** The id that the first thing made by this step took. */
  readonly firstId: number;
}

export const isoDate = (time: number): string => new Date(time).toISOString();

export const tokenOf = (item: Item): Token => (item instanceof Token ? item : item.token);

/**
 * An instance folded from its whole history, with every step kept for the views to read.
 * They run afterwards because a block of keys is recorded only after the first id that needs it.
 */
export class Replay {
  readonly instance: Instance;
  readonly steps: Step[] = [];

  constructor(id: number, events: readonly Event[], definitions: DefinitionLookup) {
    const instance = (this.instance = new Instance(id));
    for (const event of events) {
      const firstId = instance.nextId;
      const subject = apply(instance, event, definitions);
      // Each step carries its time. The first of these even comes before there is a subject.
      if (event.type === 'TimePassed') continue;
      this.steps.push({ event, subject, time: instance.time, worker: instance.worker, firstId });
    }
  }

  /** The fields by which every item names its instance. */
  get owner(): { processInstanceKey: string; rootProcessInstanceKey: string; tenantId: string } {
    const { key, root } = this.instance;
    return { processInstanceKey: key, rootProcessInstanceKey: key, tenantId: root.definition.tenant };
  }
}

export function definitionFields({ process, keyText }: Definition): {
  processDefinitionId: string;
  processDefinitionKey: string;
} {
  return { processDefinitionId: process.id, processDefinitionKey: keyText };
}
