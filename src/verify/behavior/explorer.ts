// Explores a process from the inside out: each scope by itself, with those in it reduced to how they can end.
import type { Element, Sketch } from '../../model/index.js';
import type { Finding } from '../../protocol/index.js';
import { CHECK_LIMITS } from '../budget.js';
import { errorAt, warningAt } from '../findings.js';
import { buildNet, type Standing } from './build-net.js';
import { deadlocksOf, type Fault, hangsOf, mergesOf, outcomesOf, unreachableIn } from './faults.js';
import { isInstant } from './moves.js';
import { closure, type Outcome, type Step } from './net.js';
import { repeated } from './repetition.js';
import { Search, type SearchRules } from './search.js';
import { pathTo, type State } from './state-graph.js';
import { causesOf, showSteps, stepsOf } from './steps.js';
import { isEventSubProcess, isLoopBody, isScope, nextOf, startsOf } from './structure.js';

/** Where a running instance stands: a tree of its tokens, with the process at the root. */
export interface Position {
  readonly element: Element;
  /** Tokens that wait at a join in this scope, by the index of their flow. A complex gateway that has fired has `~index`. */
  readonly joins: ReadonlyMap<number, number> | undefined;
  /** An interrupting event sub-process has taken over. */
  readonly interrupted: boolean;
  /** Called processes are left out. */
  readonly children: readonly Position[];
}

interface Summary {
  readonly outcomes: readonly Outcome[];
  /** Its own, and those of the scopes in it that a token comes to. */
  readonly faults: readonly Fault[];
  readonly isComplete: boolean;
}

function hasBegun({ element, children, joins }: Position): boolean {
  return isScope(element) && children.length + (joins?.size ?? 0) > 0;
}

function signatureOf({ element, joins, interrupted, children }: Position): string {
  return `${element.index}${interrupted ? '!' : ''}[${[...(joins ?? [])].join()}](${children.map(signatureOf).join()})`;
}

/** The compensation handlers of the scope and of these elements. No flow or event leads to them. */
function handlersIn(scope: Element, reached: ReadonlySet<Element>): Element[] {
  const handlers = new Set(
    [scope, ...reached].flatMap(({ compensationHandler }) => compensationHandler ?? []),
  );
  return scope.children.filter((child) => handlers.has(child));
}

export class Explorer {
  private readonly summaries = new Map<Element, Summary>();

  constructor(
    private readonly sketch: Sketch,
    private readonly rules: SearchRules,
  ) {}

  /** The findings about behaviour, from the starts or from where an instance stands. */
  async explore(position?: Position): Promise<Finding[]> {
    const { root, elements } = this.sketch.process;
    // Inner scopes come later in the document, so going backwards finds them done.
    for (const element of elements.toReversed())
      if (element !== root && isScope(element)) this.summaries.set(element, await this.summarize(element));
    const { faults, outcomes, isComplete } = await this.summarize(
      root,
      position && hasBegun(position) ? position : undefined,
    );
    const findings: Finding[] = [];
    const seen = new Set<string>();
    let stepCount = 0;
    for (const { code, element, message, steps } of [...faults, ...hangsOf(outcomes)]) {
      const key = `${code} ${element.index}`;
      if (seen.has(key) || (position && code !== 'deadlock' && code !== 'no-completion')) continue;
      seen.add(key);
      const isShown = stepCount < CHECK_LIMITS.stepsMax && findings.length < CHECK_LIMITS.findingsMax;
      const shown = isShown ? showSteps(steps(), (handler) => this.completionOf(handler)) : [];
      stepCount += shown.length;
      findings.push(errorAt(element, code, message, shown));
      if (this.rules.budget.isTurnOver) await this.rules.budget.pause();
    }
    if (isComplete || findings.some(({ code }) => code !== 'unreachable')) return findings;
    const message = `'${root.id}' has more states than the check may explore, so it may have errors that were not found`;
    return [...findings, warningAt(root, 'not-proven', message)];
  }

  private completionOf(handler: Element): readonly Step[] {
    const summary = this.summaries.get(handler);
    if (summary) return summary.outcomes.find(({ ending }) => ending.kind === 'complete')?.steps ?? [];
    return isInstant(handler) ? [] : [{ action: 'complete', elementId: handler.id }];
  }

  private async standingOf(position: Position, begun: Summary[]): Promise<Standing> {
    const { element: scope, joins, interrupted } = position;
    const tokens: Standing['tokens'][number][] = [];
    const known = new Map<string, Summary | undefined>();
    for (const child of position.children) {
      if (this.rules.budget.isTurnOver) await this.rules.budget.pause();
      const signature = signatureOf(child);
      // Iterations and event sub-processes that stand alike end alike.
      const isAlone =
        isLoopBody(scope) || scope.behavior.kind === 'ad-hoc' || isEventSubProcess(child.element);
      if (known.has(signature) && isAlone) continue;
      if (!known.has(signature)) {
        const summary = hasBegun(child) ? await this.summarize(child.element, child) : undefined;
        known.set(signature, summary);
        if (summary) begun.push(summary);
      }
      tokens.push({ element: child.element, outcomes: known.get(signature)?.outcomes });
    }
    return { tokens, joins, interrupted };
  }

  private async summarize(scope: Element, position?: Position): Promise<Summary> {
    const { sketch, rules, summaries } = this;
    const begun: Summary[] = [];
    const standing = position && (await this.standingOf(position, begun));
    const net = await buildNet(
      scope,
      sketch,
      (child) => summaries.get(child)?.outcomes,
      standing,
      rules.budget,
    );
    const search = new Search(net, rules);
    await search.run();
    const states = await search.graph.measure();
    const stepsTo = wayFinder(states);
    const outcomes = repeated(scope, outcomesOf(search, states), position !== undefined);

    const faults = [
      ...begun.flatMap((summary) => summary.faults),
      ...deadlocksOf(search),
      ...mergesOf(search),
    ];
    let isComplete = search.isComplete && begun.every((summary) => summary.isComplete);
    const reached = new Set(
      [...search.reached].filter(({ kind }) => kind !== 'flag').map(({ element }) => element),
    );
    const entered = [...search.reached]
      .filter(({ kind, isBegun }) => kind === 'at' && !isBegun)
      .map(({ element }) => element);
    const handlers = new Set(position ? [] : handlersIn(scope, reached));
    const thrower = entered.find(
      ({ behavior }) => behavior.kind === 'compensate' || behavior.kind === 'cancel',
    );
    for (const child of [...entered, ...handlers]) {
      const summary = summaries.get(child);
      if (!summary) continue;
      isComplete &&= summary.isComplete;
      const isHandler = handlers.has(child);
      const entrance = isHandler ? (thrower ?? child) : child;
      for (const fault of [...summary.faults, ...(isHandler ? hangsOf(summary.outcomes) : [])])
        faults.push({ ...fault, steps: () => [...stepsTo(entrance), ...fault.steps()] });
    }
    if (!position) {
      // After a search that was cut short, only the drawing can tell what is out of reach.
      const roots = [...startsOf(scope).flat(), ...scope.children.filter(isEventSubProcess)];
      const possible = isComplete ? reached : closure(roots, nextOf);
      const attached = handlersIn(scope, new Set(scope.children));
      for (const fault of unreachableIn(scope, new Set([...possible, ...attached]), stepsTo))
        faults.push(fault);
    }
    return { outcomes, faults, isComplete };
  }
}

/** Gives the steps of a shortest run that brings a token to an element. */
function wayFinder(nearestFirst: readonly State[]): (element: Element) => Step[] {
  let firsts: Map<Element, State> | undefined;
  return (element) => {
    if (!firsts) {
      firsts = new Map();
      for (const state of nearestFirst)
        for (const place of state.marking)
          if (place.kind !== 'flag' && !firsts.has(place.element)) firsts.set(place.element, state);
    }
    const state = firsts.get(element);
    const place = state?.marking.find((other) => other.kind !== 'flag' && other.element === element);
    return state && place ? stepsOf(causesOf(pathTo(state), place)) : [];
  };
}
