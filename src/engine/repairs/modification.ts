// Camunda's modification: tokens are put at elements and taken away, whatever the flows say.
import type { Element } from '../../model/index.js';
import type { ElementChoice, Modification, VariableInstruction } from '../../protocol/index.js';
import { openTriggers } from '../elements/catch-events.js';
import { gatewaysOf } from '../elements/joins.js';
import { declare } from '../mappings.js';
import type { Run } from '../run.js';
import type { Token } from '../state.js';
import { activate, spawn, terminate } from '../tokens.js';
import { tokensOf } from '../tree.js';
import { setLocal } from '../variables.js';
import {
  cannot,
  checkSteady,
  chosenTokens,
  elementWith,
  invalid,
  isUnderWay,
  tokenWith,
  type Work,
} from './operate.js';

interface Activation {
  readonly element: Element;
  /** The scopes below it are made anew. Without it, those that are running are used. */
  readonly ancestor: Token | undefined;
  readonly variables: readonly VariableInstruction[];
}

type Move = NonNullable<Modification['moveInstructions']>[number];

/** From the process inwards. */
function scopesOf({ scope }: Element): Element[] {
  return scope ? [...scopesOf(scope), scope] : [];
}

function checkActivation({ element, ancestor, variables }: Activation): void {
  const { id, type, incoming, scope } = element;
  const followsRace = incoming.some(({ source }) => source.type === 'EVENT_BASED_GATEWAY');
  if (
    !scope ||
    type === 'START_EVENT' ||
    type === 'BOUNDARY_EVENT' ||
    type.endsWith('INNER_INSTANCE') ||
    followsRace
  ) {
    throw invalid(
      `'${id}' cannot be activated: only an event starts a process, a start or boundary event, or an event after an event-based gateway`,
    );
  }
  const scopes = scopesOf(element);
  if (ancestor && !scopes.includes(ancestor.element))
    throw invalid(`'${id}' is not inside '${ancestor.element.id}', which was given as its ancestor`);
  const stray = variables.find(
    ({ scopeId }) => scopeId && ![element, ...scopes].some((other) => other.id === scopeId),
  );
  if (stray) throw invalid(`The variables' scope '${stray.scopeId ?? ''}' is neither '${id}' nor around it`);
}

/** Without a scope's id, variables go to the process. */
function giveVariables(run: Run, token: Token, { variables: instructions }: Activation): void {
  const { element, parent } = token;
  if (parent?.element.id === element.id && parent.process === token.process) return;
  for (const { scopeId, variables } of instructions)
    if (scopeId ? scopeId === element.id : token.process === token) setLocal(run, token, variables);
}

function enterScope(
  run: Run,
  outer: Token,
  element: Element,
  activation: Activation,
  mayReuse: boolean,
): Token {
  const running = mayReuse
    ? outer.children().filter((child) => child.element === element && child.state === 'active')
    : [];
  const { id } = activation.element;
  if (running.length > 1)
    throw invalid(
      `'${element.id}' runs ${running.length} times: give the ancestor in which to activate '${id}'`,
    );
  if (running[0]) {
    giveVariables(run, running[0], activation);
    return running[0];
  }
  if (element.behavior.kind !== 'scope' || outer.loop || element.locks) {
    throw invalid(
      `'${id}' cannot be activated while '${element.id}' is not running, which is a loop, an ad-hoc sub-process or an atomic section`,
    );
  }
  const scope = spawn(run, outer, element);
  giveVariables(run, scope, activation);
  if (element.declarations) declare(run, scope, element.declarations);
  openTriggers(run, scope, element.catches ?? []);
  return scope;
}

function place(run: Run, process: Token, activation: Activation): Token {
  const { element, ancestor } = activation;
  let scope = ancestor ?? process;
  for (let outer: Token | undefined = scope; outer; outer = outer.outer)
    giveVariables(run, outer, activation);
  const scopes = scopesOf(element);
  for (const next of scopes.slice(scopes.indexOf(scope.element) + 1))
    scope = enterScope(run, scope, next, activation, !ancestor);
  if (!isUnderWay(scope))
    throw cannot(`'${element.id}' cannot be activated while '${scope.element.id}' is starting or ending`);
  // Activating a join forces it, so it takes the tokens that wait there.
  if (gatewaysOf(scope).has(element))
    run.emit({ type: 'JoinPassed', scope: scope.id, element: element.index });
  const token = activate(run, scope, element);
  if (element.type === 'EVENT_SUB_PROCESS')
    run.emit({ type: 'PayloadHeld', token: token.id, element: undefined, values: {} });
  giveVariables(run, token, activation);
  return token;
}

/** What stands at an element: tokens, and scopes in which tokens wait at it as a join. */
function findSources(run: Run, process: Token, choice: ElementChoice): { token: Token; join?: Element }[] {
  const tokens = chosenTokens(run, process, choice);
  if (choice.elementId === undefined) return tokens.map((token) => ({ token }));
  const element = elementWith(process, choice.elementId);
  return [
    ...tokens.filter((token) => token.element === element).map((token) => ({ token })),
    ...tokensOf(process)
      .filter((scope) => scope.joins && gatewaysOf(scope).has(element))
      .map((token) => ({ token, join: element })),
  ];
}

function ancestorFor(
  run: Run,
  scope: Token,
  target: Element,
  how: Move['ancestorScopeInstruction'],
): Token | undefined {
  if (how?.ancestorScopeType === 'direct')
    return optionalAncestor(run, scope.process, how.ancestorElementInstanceKey);
  if (how?.ancestorScopeType === 'sourceParent') return scope;
  let shared = scope;
  while (shared !== shared.process && !scopesOf(target).includes(shared.element))
    shared = shared.parent as Token;
  // Unasked, only where it decides nothing but which of several running scopes is meant.
  return (how ?? shared.element === target.scope) ? shared : undefined;
}

/** Clients write -1 for none. */
function optionalAncestor(run: Run, process: Token, key = '-1'): Token | undefined {
  return key === '-1' ? undefined : tokenWith(run, process, key);
}

/** As in Camunda, a scope that is left with nothing in it is terminated too. */
function tidy(run: Run, scope: Token): void {
  if (scope.state !== 'active') return;
  if (scope.lastChild ?? scope.joins ?? scope.job) return run.schedule(scope, 'settle');
  if (scope.process === scope && scope.parent)
    throw cannot('This would leave a called process with nothing to do: modify its caller instead');
  terminate(run, scope);
  if (scope.parent) tidy(run, scope.parent);
}

export function planModification(
  run: Run,
  process: Token,
  { activateInstructions = [], moveInstructions = [], terminateInstructions = [] }: Modification,
): Work {
  checkSteady(process, 'modified');
  const activations = activateInstructions.map(
    ({ elementId, ancestorElementInstanceKey, variableInstructions: variables = [] }): Activation => ({
      element: elementWith(process, elementId),
      ancestor: optionalAncestor(run, process, ancestorElementInstanceKey),
      variables,
    }),
  );
  const removals = terminateInstructions.flatMap((choice) => findSources(run, process, choice));
  for (const {
    sourceElementInstruction: from,
    targetElementId,
    ancestorScopeInstruction,
    variableInstructions: variables = [],
  } of moveInstructions) {
    const element = elementWith(process, targetElementId);
    const choice =
      from.sourceType === 'byId'
        ? { elementId: from.sourceElementId }
        : { elementInstanceKey: from.sourceElementInstanceKey };
    for (const source of findSources(run, process, choice)) {
      const scope = source.join || source.token === process ? source.token : (source.token.parent as Token);
      activations.push({
        element,
        ancestor: ancestorFor(run, scope, element, ancestorScopeInstruction),
        variables,
      });
      removals.push(source);
    }
  }
  if (activations.length + removals.length === 0)
    throw cannot(
      'The modification would change nothing: it activates no element, and no token is where it would take one',
    );
  if (process.parent && removals.some(({ token, join }) => token === process && !join))
    throw cannot('A called process is terminated through its caller');
  activations.forEach(checkActivation);

  return () => {
    run.allowItems(activations.length);
    const placed = activations.map((activation) => place(run, process, activation));
    for (const { token, join } of removals) {
      if (token.state !== 'active') continue;
      if (!join) terminate(run, token);
      else
        while (gatewaysOf(token).has(join))
          run.emit({ type: 'JoinPassed', scope: token.id, element: join.index });
    }
    const lost = placed.find(({ state }) => state !== 'active');
    // A scope that had no token left to come has one now.
    for (const token of placed)
      for (let scope = token.outer; scope; scope = scope.outer)
        if (scope.incident?.retry === 'settle') run.schedule(scope, 'settle');
    if (lost) throw invalid(`'${lost.element.id}' would be activated in a scope that is terminated`);
    for (const { token, join } of removals)
      if (join ?? token.parent) tidy(run, join ? token : (token.parent as Token));
    if (process.state === 'active') run.emit({ type: 'RepairMade', token: process.id });
  };
}
