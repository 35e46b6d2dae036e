// Joins the elements of one scope in the ways that sequence flows do not, and checks that they fit.
import type { Element, Flow } from './process.js';
import type { Reader } from './reader.js';
import { eventDefinitionsOf } from './readers/events.js';
import { child, text, type XmlNode } from './xml.js';

export interface Member {
  readonly reader: Reader;
  /** For a looped activity, the loop's body: flows and boundary events belong to that. */
  readonly element: Element;
}

export interface Neighbours {
  /** A member of the same scope. */
  find(node: XmlNode | undefined): Element | undefined;
  /** Where a node's associations lead. */
  associated(node: XmlNode): XmlNode[];
  /** Flows whose condition has been reported already. */
  readonly unreadable: ReadonlySet<Flow>;
}

const WAITS = new Set(['timer', 'message', 'signal', 'condition']);

/** The activity itself, where the element is the body of its loop. */
function innerOf(element: Element): Element {
  return element.type === 'MULTI_INSTANCE_BODY' ? (element.start as Element) : element;
}

/** Tells apart the catch events of one element. Undefined for those that may be alike. */
function identityOf({ trigger, type }: Element): string | undefined {
  switch (trigger?.kind) {
    case 'message':
    case 'signal':
      return trigger.name.expression ? undefined : `the ${trigger.kind} '${trigger.name.value}'`;
    case 'error':
    case 'escalation': {
      const where = type === 'START_EVENT' ? 'in an event sub-process' : 'on the boundary';
      return `${trigger.code === undefined ? `any ${trigger.kind}` : `the ${trigger.kind} '${trigger.code}'`} ${where}`;
    }
    case 'cancel':
      return 'the cancellation';
    default:
      return undefined;
  }
}

export function addCatch(reader: Reader, owner: Element, event: Element): void {
  const identity = identityOf(event);
  const rival = identity && owner.catches?.find((other) => identityOf(other) === identity);
  if (rival) reader.report('invalid', `'${rival.id}' already catches ${identity} at '${owner.id}'`);
  (owner.catches ??= []).push(event);
}

export function setCompensationHandler(reader: Reader, activity: Element, handler: Element): void {
  if (activity.compensationHandler)
    reader.report('invalid', `'${activity.id}' has two compensation handlers`);
  activity.compensationHandler = handler;
}

function wireBoundary({ reader, element }: Member, neighbours: Neighbours): void {
  const activity = neighbours.find(child(reader.node, 'attachedToRef'));
  if (!activity?.isActivity || activity.isForCompensation) {
    return reader.report(
      'invalid',
      'it must be attached to an activity of its scope that is no compensation handler',
    );
  }
  if (element.trigger?.kind === 'cancel' && innerOf(activity).type !== 'TRANSACTION') {
    reader.report('invalid', 'a cancel event must be attached to a transaction');
  }
  if (element.trigger?.kind !== 'compensation') {
    element.feeders.push(activity);
    return addCatch(reader, activity, element);
  }
  const [handler, ...others] = neighbours
    .associated(reader.node)
    .flatMap((node) => neighbours.find(node) ?? []);
  if (!handler?.isForCompensation || others.length > 0 || element.outgoing.length > 0) {
    return reader.report(
      'invalid',
      'it needs an association to one activity that is marked for compensation, and no flow',
    );
  }
  element.target = handler;
  setCompensationHandler(reader, activity, handler);
}

function wireEventGateway({ reader, element }: Member): void {
  if (element.outgoing.length < 2)
    reader.report('invalid', 'an event-based gateway needs at least two outgoing flows');
  for (const { target } of element.outgoing) {
    if (WAITS.has(target.trigger?.kind ?? '')) addCatch(reader, element, target);
    else
      reader.report(
        'invalid',
        `it leads to '${target.id}', which is no timer, message, signal or conditional event`,
      );
  }
}

function wireLink({ reader, element }: Member, members: readonly Member[]): void {
  const name = text(eventDefinitionsOf(reader.node)[0], 'name') ?? '';
  const targets = members.filter(
    ({ element: { trigger } }) => trigger?.kind === 'link' && trigger.name === name,
  );
  if (targets.length !== 1)
    reader.report(
      'invalid',
      `its scope needs one catch event for the link '${name}', but has ${targets.length}`,
    );
  if (element.outgoing.length > 0) reader.report('invalid', 'no flow may leave a link throw event');
  element.target = targets[0]?.element;
  element.target?.feeders.push(element);
}

function checkFlows({ reader, element }: Member, unreadable: Neighbours['unreadable']): void {
  const { type, incoming, outgoing, isForCompensation, behavior, defaultFlow } = element;
  const standsApart = type === 'EVENT_SUB_PROCESS' || isForCompensation;
  if (incoming.length > 0 && (standsApart || type === 'START_EVENT' || type === 'BOUNDARY_EVENT')) {
    reader.report('invalid', `no sequence flow may lead to it, but '${incoming[0]?.id ?? ''}' does`);
  }
  if (outgoing.length > 0 && (standsApart || type === 'END_EVENT')) {
    reader.report('invalid', `no sequence flow may leave it, but '${outgoing[0]?.id ?? ''}' does`);
  }
  if (child(reader.node, 'default') && !defaultFlow)
    reader.report('invalid', 'its default flow must leave it');
  if (behavior.kind !== 'exclusive' || outgoing.length < 2) return;
  for (const flow of outgoing) {
    if (!flow.condition && !unreadable.has(flow) && flow !== defaultFlow)
      reader.report('invalid', `the flow '${flow.id}' needs a condition, or must be the default`);
  }
}

export function wireScope(members: readonly Member[], neighbours: Neighbours): void {
  for (const member of members) {
    const { element } = member;
    checkFlows(member, neighbours.unreadable);
    if (element.type === 'BOUNDARY_EVENT') wireBoundary(member, neighbours);
    else if (element.type === 'EVENT_BASED_GATEWAY') wireEventGateway(member);
    else if (element.behavior.kind === 'link') wireLink(member, members);
  }
}

/** Checks what depends on scopes around the element, once the whole process has been read. */
export function wireAcrossScopes({ reader, element }: Member, find: Neighbours['find']): void {
  const { behavior } = element;
  const scope = element.scope as Element;
  if (behavior.kind === 'cancel') {
    const outer = scope.scope?.type === 'MULTI_INSTANCE_BODY' ? scope.scope : scope;
    if (scope.type !== 'TRANSACTION' || !outer.catches?.some(({ trigger }) => trigger?.kind === 'cancel')) {
      reader.report(
        'invalid',
        'a cancel end event must be in a transaction that has a cancel boundary event',
      );
    }
  } else if (behavior.kind === 'compensate') {
    const reference = child(eventDefinitionsOf(reader.node)[0], 'activityRef');
    if (!reference) return;
    const target = (element.target = find(reference));
    const inReach =
      target?.scope === scope || (scope.type === 'EVENT_SUB_PROCESS' && target?.scope === scope.scope);
    if (!target?.isActivity || !inReach)
      reader.report('invalid', `'${reference.id ?? ''}' is not an activity of its scope`);
  }
}
