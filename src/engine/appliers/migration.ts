import type { Definition, Element } from '../../model/index.js';
import type { Event } from '../events.js';
import type { Compensable, Instance, Token } from '../state.js';
import { tokensOf } from '../tree.js';
import { closeUsage } from '../usage.js';
import { jobSettingsOf } from './jobs.js';

/** Listeners are known by their place, so a place means the same only where these are equal. */
export function listenerEventsOf({ listeners = [] }: Element): string {
  return listeners.map(({ event }) => event).join();
}

export function migrate(
  instance: Instance,
  process: Token,
  event: Extract<Event, { type: 'ProcessMigrated' }>,
  definition: Definition,
): void {
  const [elements, flows] = [new Map(event.elements), new Map(event.flows)];
  const imageOf = ({ index }: Element): Element =>
    definition.process.elements[elements.get(index) as number] as Element;
  const carry = (list: readonly Compensable[] | undefined): Compensable[] | undefined =>
    list?.flatMap(({ token, element, inner, locks }) =>
      elements.has(element)
        ? { token, element: elements.get(element) as number, inner: carry(inner), locks }
        : [],
    );

  if (process === instance.root && definition.process.id !== process.definition.process.id)
    instance.correlationKey = undefined;
  closeUsage(instance);
  for (const token of tokensOf(process)) {
    const { element, job, joins, payload } = token;
    if (job) job.headers ??= jobSettingsOf(element, job.listener).headers;
    token.element = imageOf(element);
    token.definition = definition;
    if (listenerEventsOf(element) !== listenerEventsOf(token.element)) token.nextListener = 0;
    for (const trigger of token.triggers ?? []) trigger.element = imageOf(trigger.element);
    if (payload?.element !== undefined)
      token.payload = { ...payload, element: elements.get(payload.element) };
    token.compensables = carry(token.compensables);
    token.joins &&= new Map(
      [...(joins ?? [])].map(([key, count]) => [
        key < 0 ? ~(elements.get(~key) as number) : (flows.get(key) as number),
        count,
      ]),
    );
  }
}
