// Timers, and subscriptions to messages, signals and conditions, in any position.
import { type Element, parseSchedule, type Schedule, type TimerForm } from '../../model/index.js';
import { Decimal, isName, type Value, type Variables } from '../../protocol/index.js';
import { fire } from '../arrival.js';
import { fromText, TokenContext } from '../expressions.js';
import { raiseIncident, toFault } from '../fault.js';
import type { Run } from '../run.js';
import { Subscription, type Timer, type Token } from '../state.js';
import { isSuspended, park } from '../suspension.js';

const EXPECTED: Record<TimerForm, string> = {
  date: 'a date and time with an offset or zone',
  duration: 'a duration of at most a hundred years',
  cycle: 'a repeating interval or a cron expression',
};

export function toCorrelationKey(value: Value): string | undefined {
  const isNumber = typeof value === 'number' || typeof value === 'bigint' || value instanceof Decimal;
  const text = isNumber ? value.toString() : value;
  return text === '' || isName(text) ? text : undefined;
}

function setTimer(
  run: Run,
  token: Token,
  event: Element,
  { text }: Schedule,
  dueAt: number | undefined,
  count: number,
): void {
  if (dueAt === undefined) return;
  const cycle =
    count > 1 && !event.interrupts ? { text, ...(count < Infinity && { remaining: count - 1 }) } : undefined;
  run.emit({
    type: 'TimerCreated',
    timer: run.instance.nextId,
    token: token.id,
    element: event.index,
    dueAt,
    cycle,
  });
  run.wakeAt(dueAt);
}

function subscribe(
  run: Run,
  token: Token,
  event: Element,
  name?: string,
  correlationKey?: string,
): Subscription {
  const id = run.instance.nextId;
  return run.emit({
    type: 'SubscriptionOpened',
    subscription: id,
    token: token.id,
    element: event.index,
    name,
    correlationKey,
  });
}

/** Tells a message's home about a subscription. */
export function announce(
  run: Run,
  { id, token, element, name = '', correlationKey = '' }: Subscription,
): void {
  const { instance } = run;
  const { tenant, process } = token.definition;
  const processInstanceKey = instance.keyOf(token.process.id);
  const subscriber = {
    key: instance.keyOf(id),
    name,
    processId: process.id,
    processInstanceKey,
    once: element.interrupts,
  };
  run.send({ kind: 'subscribe', tenant, correlationKey, subscriber });
}

function open(run: Run, token: Token, event: Element): void {
  const { trigger } = event;
  const context = new TokenContext(run, token, 'EXTRACT_VALUE_ERROR', event.id);
  switch (trigger?.kind) {
    case 'timer': {
      const { form } = trigger;
      const schedule = context.setting(
        trigger.schedule,
        `the timer's ${form}`,
        EXPECTED[form],
        fromText((text) => parseSchedule(form, text)),
      );
      return setTimer(run, token, event, schedule, schedule.first(run.now), schedule.count);
    }
    case 'message': {
      if (!trigger.correlationKey) return;
      // A boundary event stands outside its activity, and does not see that activity's inputs.
      const around =
        event.type === 'BOUNDARY_EVENT'
          ? new TokenContext(run, token.parent as Token, 'EXTRACT_VALUE_ERROR', event.id)
          : context;
      const name = context.name(trigger.name, "the message's name");
      const correlationKey = around.expect(
        trigger.correlationKey,
        'the correlation key',
        'a short string or a number',
        toCorrelationKey,
      );
      return announce(run, subscribe(run, token, event, name, correlationKey));
    }
    case 'signal':
      subscribe(run, token, event, context.name(trigger.name, "the signal's name"));
      return;
    case 'condition':
      (run.stirred ??= new Set()).add(subscribe(run, token, event));
      return;
    default:
    // Errors, escalations and cancellations look for their catch event when they are thrown.
  }
}

export function openTriggers(run: Run, token: Token, events: readonly Element[]): void {
  for (const event of events) open(run, token, event);
}

export function fireTimer(run: Run, { id, token, element, dueAt, cycle }: Timer): void {
  run.emit({ type: 'TimerFired', timer: id });
  if (cycle) {
    const schedule = parseSchedule('cycle', cycle.text);
    setTimer(run, token, element, schedule, schedule.next(dueAt, run.now), cycle.remaining ?? Infinity);
  }
  fire(run, token, element, {});
}

export function fireSubscription(
  run: Run,
  { id, token, element }: Subscription,
  values: Variables,
  messageKey?: string,
): void {
  run.emit({ type: 'SubscriptionTriggered', subscription: id, messageKey });
  fire(run, token, element, values);
}

/** A message or a signal has come. */
export function notify(run: Run, subscription: Subscription, values: Variables, messageKey?: string): void {
  if (isSuspended(run, subscription.token))
    run.emit({ type: 'LetterHeld', subscription: subscription.id, values, messageKey });
  else fireSubscription(run, subscription, values, messageKey);
}

export function stirConditionsOf(run: Run, token: Token): void {
  for (const trigger of token.triggers ?? []) {
    if (trigger instanceof Subscription && trigger.element.trigger?.kind === 'condition')
      (run.stirred ??= new Set()).add(trigger);
  }
}

/** Fires a conditional event if its condition is true. Null, as for a variable that is not there yet, is not. */
export function testCondition(run: Run, subscription: Subscription): void {
  const { token, element } = subscription;
  if (element.trigger?.kind !== 'condition' || !run.instance.items.has(subscription.id)) return;
  if (isSuspended(run, token)) return park(run, token, 'conditions');
  try {
    const context = new TokenContext(run, token, 'EXTRACT_VALUE_ERROR', element.id);
    if (context.value(element.trigger.condition, 'the condition') !== true) return;
  } catch (error) {
    const fault = toFault(error, token);
    if (!token.incident) raiseIncident(run, token, fault, 'conditions');
    return;
  }
  fireSubscription(run, subscription, {});
}
