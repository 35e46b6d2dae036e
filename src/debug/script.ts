// Replays a finding: its steps decide every choice and every wait, whatever the data says.
import {
  activateAdHoc,
  commandUserTask,
  completeJob,
  skipElement,
  type Token,
  triggerEvent,
} from '../engine/index.js';
import type { Flow, Process } from '../model/index.js';
import { type FindingStep, TidemillError } from '../protocol/index.js';
import { catchOf } from './inputs.js';
import { isStopped, type Sandbox } from './sandbox.js';
import type { Settings } from './settings.js';
import { supplyStandIns } from './stand-ins.js';
import { listed, tokensOf } from './targets.js';

/** Each listener and iteration needs a push before an element ends. Past this many, it is skipped. */
const PUSHES_MAX = 100;

export interface Move {
  /** The token that it takes on from a stop. */
  readonly token?: Token | undefined;
  readonly make: () => void;
}

const wordsOf = ({ action, elementId }: FindingStep, index: number): string =>
  `Step ${index + 1}, ${action} '${elementId}',`;

export function checkSteps(steps: readonly FindingStep[], process: Process): void {
  for (const [index, step] of steps.entries()) {
    const refuse = (reason: string): TidemillError =>
      new TidemillError('INVALID_ARGUMENT', `${wordsOf(step, index)} ${reason}`);
    const element = process.elements.find(({ id }) => id === step.elementId);
    if (!element) throw refuse(`names no element of '${process.id}'`);
    if (step.action === 'start' && index > 0) throw refuse('can only be the first');
    if (step.action !== 'choose') continue;
    const outgoing = element.outgoing.map(({ id }) => id);
    if (!step.flowIds?.length || step.flowIds.some((id) => !outgoing.includes(id)))
      throw refuse(`needs flowIds from those that leave it: ${listed(outgoing) || 'there are none'}`);
  }
}

export class Script {
  /** For each element, the last step that names it. */
  private readonly lastSteps = new Map<string, number>();

  constructor(
    readonly steps: readonly FindingStep[],
    private readonly sandbox: Sandbox,
    private readonly settings: Settings,
  ) {
    for (const [index, { elementId }] of steps.entries()) this.lastSteps.set(elementId, index);
    sandbox.flowsOf = (token) => this.flowsOf(token);
    if (steps[0]?.action === 'start') sandbox.update({ replayed: 1 });
  }

  get position(): number {
    return this.sandbox.position.replayed;
  }

  get isOver(): boolean {
    return this.position >= this.steps.length;
  }

  /** A move that the engine makes by itself between two steps, or a listener's. */
  silentMove(): Move | undefined {
    const { sandbox } = this;
    for (const token of sandbox.queued()) {
      if (!this.awaitsItsTurn(token)) return { token, make: () => this.release(token) };
    }
    for (const job of sandbox.openJobs()) {
      if (job.listener !== undefined)
        return { make: () => sandbox.command((run) => completeJob(run, job, {})) };
    }
    return undefined;
  }

  /** Undefined if no token is where the next step needs one, and none can get there. */
  stepMove(): Move | undefined {
    const { sandbox, position } = this;
    const { action, elementId } = this.steps[position] as FindingStep;
    const tokens = tokensOf(sandbox.instance).filter((token) => this.isInFinding(token));
    const move = action === 'fire' ? this.firing(tokens, elementId) : this.finishing(tokens, elementId);
    if (!move) return this.clearingTheWay(tokens);
    const make = (): void => {
      move.make();
      this.take(position);
    };
    return { token: move.token && isStopped(move.token) ? move.token : undefined, make };
  }

  describeDivergence(): string {
    const places = tokensOf(this.sandbox.instance).flatMap(({ lastChild, element }) =>
      lastChild ? [] : element.id,
    );
    const step = wordsOf(this.steps[this.position] as FindingStep, this.position);
    return `${step} cannot be taken: ${places.length > 0 ? `the tokens are at ${listed(places)}` : 'the instance has ended'}`;
  }

  /** An element of an ad-hoc sub-process fires by being activated. */
  private firing(tokens: readonly Token[], elementId: string): Move | undefined {
    for (const token of tokens) {
      const { interrupted } = token;
      const event = catchOf(token, elementId);
      if (event && !(interrupted && event.type === 'START_EVENT'))
        return { token, make: () => this.sandbox.command((run) => triggerEvent(run, token, event, {})) };
    }
    const scope = tokens.find(
      ({ element }) =>
        element.behavior.kind === 'ad-hoc' && element.start?.children.some(({ id }) => id === elementId),
    );
    return (
      scope && {
        make: () => this.sandbox.command((run) => activateAdHoc(run, scope, [{ elementId }], false)),
      }
    );
  }

  private finishing(tokens: readonly Token[], elementId: string): Move | undefined {
    const token = tokens.find(({ element }) => element.id === elementId);
    if (token) return { token, make: () => this.finish(token) };
    // Its completion condition has seen to that already.
    const { elements } = this.sandbox.instance.root.definition.process;
    const isAdHoc = elements.some(({ id, behavior }) => id === elementId && behavior.kind === 'ad-hoc');
    return isAdHoc ? { make: () => undefined } : undefined;
  }

  private clearingTheWay(tokens: readonly Token[]): Move | undefined {
    const ending = tokens.find((token) => isStopped(token) && token.element.type === 'END_EVENT');
    if (ending) return { token: ending, make: () => this.release(ending) };
    // A task that needs no step of its own, such as a script, may have failed for want of data.
    const failed = tokens.find(
      ({ incident, element }) => incident && element.isActivity && element.behavior.kind !== 'scope',
    );
    return failed && { make: () => this.sandbox.command((run) => skipElement(run, failed, {})) };
  }

  /** A finding treats a called process as one task. */
  private isInFinding({ process, state }: Token): boolean {
    return !process.parent && state === 'active';
  }

  /** Whether going on would decide something that is a step's to decide. */
  private awaitsItsTurn(token: Token): boolean {
    const { id, behavior, chooses, outgoing, isActivity, catches = [] } = token.element;
    if (!this.isInFinding(token) || !token.parked?.includes('enter')) return false;
    // It would end a scope whose boundary event or event sub-process has yet to fire.
    for (
      let scope = token.element.type === 'END_EVENT' ? token.parent : undefined;
      scope;
      scope = scope.parent
    )
      if (scope.element.catches?.some((event) => this.isAhead(event.id))) return true;
    if (!isActivity) return chooses && outgoing.length > 1;
    if (behavior.kind === 'call') return !behavior.call.async || this.isAhead(id);
    const isInstant = ['pass', 'script', 'decision'].includes(behavior.kind);
    const isLoopOfTasks =
      (behavior.kind === 'multi-instance' || behavior.kind === 'loop') &&
      token.element.start?.behavior.kind !== 'scope';
    return (
      (isInstant || isLoopOfTasks) && (this.isAhead(id) || catches.some((event) => this.isAhead(event.id)))
    );
  }

  private isAhead(elementId: string): boolean {
    return (this.lastSteps.get(elementId) ?? -1) >= this.position;
  }

  private release(token: Token): void {
    if (token.parked?.includes('enter')) supplyStandIns(this.sandbox, token);
    if (token.parked?.length && token.state === 'active') this.sandbox.release(token, false);
  }

  /** As its own work would end it where that can be done, since what is skipped cannot be compensated. */
  private finish(token: Token): void {
    for (let count = 0; token.state === 'active' && count < PUSHES_MAX; count++)
      this.push(token.loop && token.element.behavior.kind !== 'ad-hoc' ? (token.lastChild ?? token) : token);
    if (token.state === 'active') this.sandbox.command((run) => skipElement(run, token, {}));
  }

  private push(token: Token): void {
    const { element, job, task, incident, parked } = token;
    const isOpaque = ['call', 'scope', 'ad-hoc'].includes(element.behavior.kind);
    if (parked?.length && !isOpaque) return this.release(token);
    this.sandbox.command((run) => {
      if (incident ?? isOpaque) return skipElement(run, token, {});
      if (job) {
        const mocked = job.listener === undefined ? this.settings.mockOf(job)?.variables : undefined;
        return completeJob(run, job, mocked ?? {});
      }
      if (task) return commandUserTask(run, task, { kind: 'complete', variables: {} });
      return catchOf(token, element.id) ? triggerEvent(run, token, element, {}) : skipElement(run, token, {});
    });
  }

  /** An activity chooses as it ends, which may be before the finding's step for that choice. */
  private flowsOf(token: Token): readonly Flow[] | undefined {
    const { id, outgoing } = token.element;
    if (this.isOver || !this.isInFinding(token)) return undefined;
    const { chosen } = this.sandbox.position;
    const index = this.steps.findIndex(
      ({ action, elementId }, at) =>
        at >= this.position && action === 'choose' && elementId === id && !chosen.includes(at),
    );
    if (index < 0) return outgoing.length === 1 ? outgoing : undefined;
    const { flowIds = [] } = this.steps[index] as FindingStep;
    this.take(index);
    return outgoing.filter((flow) => flowIds.includes(flow.id));
  }

  private take(index: number): void {
    const taken = [...this.sandbox.position.chosen, index];
    let replayed = this.position;
    while (taken.includes(replayed)) replayed++;
    this.sandbox.update({ replayed, chosen: taken.filter((other) => other > replayed) });
  }
}
