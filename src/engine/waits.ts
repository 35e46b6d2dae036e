// Why an instance is not moving. One that is running always has something to name here.
import type { Wait } from '../protocol/index.js';
import { gatewaysOf } from './elements/joins.js';
import { awaitedLockOf } from './elements/sections.js';
import {
  Incident,
  type Instance,
  type Item,
  Job,
  Subscription,
  SUSPENSION,
  Timer,
  Token,
  UserTask,
} from './state.js';
import { isWithin } from './tree.js';

/** What the state alone says of a wait. The rest needs the history and the workers. */
export type BareWait = Omit<Wait, 'since' | 'why'>;

type Reason = Pick<Wait, 'kind'> & Partial<BareWait>;

const dateOf = (time: number | undefined): string | null =>
  time === undefined ? null : new Date(time).toISOString();

function reasonsOfToken(token: Token): Reason[] {
  const { joins, element, loop, lastChild, job, incident, suspension, parked, held, process } = token;
  const gateways = joins ? [...gatewaysOf(token)].filter(({ index }) => !joins.has(~index)) : [];
  const reasons = gateways.map(({ id }): Reason => ({ kind: 'join', elementId: id }));
  const lock = awaitedLockOf(token);
  if (lock !== undefined) reasons.push({ kind: 'lock', name: lock });
  for (const [cause, bit] of Object.entries(SUSPENSION))
    if (suspension & bit) reasons.push({ kind: 'suspension', name: cause });
  if (parked && token.process !== token) reasons.push({ kind: 'parked' });
  else if (held && process.rollback) reasons.push({ kind: 'rollback' });
  else if (element.behavior.kind === 'ad-hoc' && loop && !lastChild && !job && !incident)
    reasons.push({ kind: 'ad-hoc' });
  return reasons;
}

function reasonsOf(item: Item): Reason[] {
  if (item instanceof Token) return reasonsOfToken(item);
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

/** Of a process, and of those that it has called. Oldest first. */
export function describeWaits(instance: Instance, process: Token): BareWait[] {
  return [...instance.items.values()].flatMap((item) => {
    const token = item instanceof Token ? item : item.token;
    if (!isWithin(token, process)) return [];
    return reasonsOf(item).map(({ kind, ...reason }): BareWait => ({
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
