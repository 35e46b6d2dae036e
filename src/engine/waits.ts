// Why an instance is not moving. One that is running always has something to name here.
import type { Wait } from '../protocol/index.js';
import { Incident, type Instance, type Item, Job, Subscription, Timer, Token, UserTask } from './state.js';

type Reason = Pick<Wait, 'kind'> & Partial<Wait>;

const dateOf = (time: number | undefined): string | null =>
  time === undefined ? null : new Date(time).toISOString();

function reasonsOfScope({ joins, definition, element, loop, lastChild, job, incident }: Token): Reason[] {
  const flows = [...(joins?.keys() ?? [])].flatMap((index) => definition.process.flows[index] ?? []);
  const gateways = new Set(flows.map(({ target }) => target).filter(({ index }) => !joins?.has(~index)));
  const reasons = [...gateways].map(({ id }): Reason => ({ kind: 'join', elementId: id }));
  const isIdle = element.behavior.kind === 'ad-hoc' && loop && !lastChild && !job && !incident;
  return isIdle ? [{ kind: 'ad-hoc' }] : reasons;
}

function reasonsOf(item: Item): Reason[] {
  if (item instanceof Token) return reasonsOfScope(item);
  if (item instanceof Incident) return [{ kind: 'incident', name: item.message }];
  if (item instanceof UserTask) return item.transition ? [] : [{ kind: 'user-task' }];
  if (item instanceof Job)
    return item.state === 'failed' ? [] : [{ kind: 'job', name: item.type, dueDate: dateOf(item.dueAt) }];
  const { element, token } = item;
  const eventId = element === token.element ? null : element.id;
  if (item instanceof Timer) return [{ kind: 'timer', eventId, dueDate: dateOf(item.dueAt) }];
  if (element.trigger?.kind === 'condition')
    return [{ kind: 'condition', eventId, name: element.trigger.condition.source }];
  const { name = null, correlationKey = null } = item satisfies Subscription;
  return [{ kind: correlationKey === null ? 'signal' : 'message', eventId, name, correlationKey }];
}

/** Whether a token is in a process, or in one that it has called. */
export function isWithin(token: Token | undefined, process: Token): boolean {
  while (token && token.process !== process) token = token.process.parent;
  return token !== undefined;
}

/** Of a process, and of those that it has called. Oldest first. */
export function describeWaits(instance: Instance, process: Token): Wait[] {
  return [...instance.items.values()].flatMap((item) => {
    const token = item instanceof Token ? item : item.token;
    if (!isWithin(token, process)) return [];
    return reasonsOf(item).map(({ kind, ...reason }): Wait => ({
      kind,
      key: instance.keyOf(item.id),
      elementId: token.element.id,
      eventId: null,
      processInstanceKey: instance.keyOf(token.process.id),
      name: null,
      correlationKey: null,
      dueDate: null,
      ...reason,
    }));
  });
}
