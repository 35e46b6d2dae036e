// Warnings about what ends in an incident for some data, or can never happen in this engine.
import { constantOf, type Expression, outcomesOf } from '../../feel/index.js';
import type { Element } from '../../model/index.js';
import type { Finding } from '../../protocol/index.js';
import { catchesOf, thrownCodeOf } from '../behavior/catches.js';
import { isInstant } from '../behavior/moves.js';
import { warningAt } from '../findings.js';

export function checkFlowsLeft(element: Element): Finding[] {
  const { outgoing, defaultFlow, id } = element;
  if (defaultFlow || outgoing.length === 0 || !outgoing.every(({ condition }) => condition)) return [];
  const conditions = outgoing.map(({ condition }) => condition as Expression);
  if (conditions.some((condition) => constantOf(condition) === true)) return [];
  if (outcomesOf(conditions)?.every((results) => results.includes(true))) return [];
  const message = `'${id}' has no default flow, so it has an incident when none of its conditions is true`;
  return [warningAt(element, 'no-default-flow', message)];
}

/** For a process that nothing is known to call. */
export function checkUncaught(element: Element): Finding[] {
  const { behavior } = element;
  if (behavior.kind !== 'throw' || behavior.what !== 'error') return [];
  const code = thrownCodeOf(element);
  if (catchesOf(element, 'error', code).events.length > 0) return [];
  const error = code === undefined ? 'this error' : `the error '${code}'`;
  return [
    warningAt(
      element,
      'uncaught-error',
      `Nothing catches ${error}, so it is an incident unless a caller does`,
    ),
  ];
}

/** The search follows such an event all the same, since its task is often a stand-in. */
export function checkBoundary(element: Element): Finding[] {
  const [activity] = element.feeders;
  if (element.type !== 'BOUNDARY_EVENT' || !activity || activity.children.length > 0) return [];
  const isError = element.trigger?.kind === 'error';
  if (isError ? ['job', 'call'].includes(activity.behavior.kind) : !isInstant(activity) || activity.listeners)
    return [];
  const reason = isError ? 'has no job that could throw an error' : 'does not wait';
  return [
    warningAt(element, 'never-fires', `'${element.id}' never fires, because '${activity.id}' ${reason}`),
  ];
}
