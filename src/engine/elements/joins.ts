// Parallel, inclusive and complex gateways with several incoming flows.
import type { Element, Flow } from '../../model/index.js';
import { toCount, TokenContext } from '../expressions.js';
import { Fault } from '../fault.js';
import type { Run } from '../run.js';
import type { Token } from '../state.js';
import { activate } from '../tokens.js';

const UPSTREAM = new WeakMap<Flow, ReadonlySet<Element>>();

/** The elements from which a token can come to this flow without passing its target. */
function upstreamOf(flow: Flow): ReadonlySet<Element> {
  const known = UPSTREAM.get(flow);
  if (known) return known;
  const found = new Set([flow.source]);
  for (const element of found) {
    if (element === flow.target) continue;
    for (const other of [...element.incoming.map(({ source }) => source), ...element.feeders])
      found.add(other);
  }
  UPSTREAM.set(flow, found);
  return found;
}

export function take(run: Run, scope: Token, flow: Flow): void {
  const { target } = flow;
  const { kind } = target.behavior;
  if (target.incoming.length < 2 || (kind !== 'parallel' && kind !== 'inclusive' && kind !== 'complex')) {
    activate(run, scope, target, flow);
    return;
  }
  run.emit({ type: 'JoinReached', scope: scope.id, flow: flow.index });
  // Counting by flow means that two tokens on one flow do not stand in for another's.
  if (kind !== 'parallel' || !target.incoming.every(({ index }) => scope.joins?.has(index))) return;
  run.emit({ type: 'JoinPassed', scope: scope.id, element: target.index });
  activate(run, scope, target);
}

/** The gateways at which tokens wait. Those that a fired complex gateway has swallowed go nowhere. */
export function gatewaysOf({ joins, definition }: Token): Set<Element> {
  const flows = [...(joins?.keys() ?? [])].flatMap((index) => definition.process.flows[index] ?? []);
  return new Set(flows.map(({ target }) => target));
}

/** Whether a token can still come on one of the gateway's empty flows. */
function expectsMore(scope: Token, gateway: Element): boolean {
  const reaches = (element: Element, filled: boolean): boolean =>
    gateway.incoming.some((flow) => scope.joins?.has(flow.index) === filled && upstreamOf(flow).has(element));
  for (let child = scope.lastChild; child; child = child.older)
    if (reaches(child.element, false)) return true;
  // Two joins in a loop would wait for each other. BPMN breaks the tie: a token that can also reach a filled flow is of a later round.
  const others = [...gatewaysOf(scope)].filter(
    (other) => other !== gateway && !scope.joins?.has(~other.index),
  );
  return others.some(
    (other) => reaches(other, false) && (scope.lastChild !== undefined || !reaches(other, true)),
  );
}

function hasEnough(run: Run, scope: Token, gateway: Element): boolean {
  const { behavior, incoming, id } = gateway;
  const activationCount = incoming.filter(({ index }) => scope.joins?.has(index)).length;
  if (behavior.kind !== 'complex' || !behavior.activation) return activationCount === incoming.length;
  const context = new TokenContext(run, scope, 'EXTRACT_VALUE_ERROR', id).with({ activationCount });
  const needed = context.expect(
    behavior.activation,
    'the activation condition',
    'true, false or a whole number',
    (value) => (typeof value === 'boolean' ? value : toCount(value)),
  );
  return typeof needed === 'boolean' ? needed : activationCount >= needed;
}

/** Says whether it changed anything. */
function tryJoin(run: Run, scope: Token, gateway: Element): boolean {
  const { kind } = gateway.behavior;
  const event = { scope: scope.id, element: gateway.index };
  if (kind === 'complex' && !scope.joins?.has(~gateway.index)) {
    if (!hasEnough(run, scope, gateway)) return false;
    run.emit({ type: 'JoinFired', ...event });
    // Before the new token exists, which in a loop could reach the empty flows itself.
    if (!expectsMore(scope, gateway)) run.emit({ type: 'JoinPassed', ...event });
  } else {
    // A parallel join passes as its last token arrives, unless a migration has taken a branch away.
    if (kind === 'parallel' ? !hasEnough(run, scope, gateway) : expectsMore(scope, gateway)) return false;
    run.emit({ type: 'JoinPassed', ...event });
    if (kind === 'complex') return true;
  }
  activate(run, scope, gateway);
  return true;
}

/** Call whenever a token in the scope has moved or ended, since that may leave a join nothing to wait for. */
export function settleJoins(run: Run, scope: Token): void {
  while ([...gatewaysOf(scope)].some((gateway) => tryJoin(run, scope, gateway)));
  if (!scope.joins || scope.lastChild) return;
  const waits = [...gatewaysOf(scope)].map(({ id, incoming }) => {
    const missing = incoming.filter(({ index }) => !scope.joins?.has(index)).map((flow) => `'${flow.id}'`);
    return `the join '${id}' waits for ${missing.join(' and ') || 'its activation condition'}`;
  });
  throw new Fault(
    'UNKNOWN',
    `'${scope.element.id}' cannot finish: ${waits.join(', and ')}, but no token is left to come`,
  );
}
