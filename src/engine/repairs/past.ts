// What an instance's history says about going back to when a task began.
import type { ElementChoice, Variables } from '../../protocol/index.js';
import { apply } from '../apply.js';
import type { Event } from '../events.js';
import type { Run } from '../run.js';
import { visibleVariables } from '../scopes.js';
import { type Compensable, Instance, Token } from '../state.js';
import { cannot, elementWith, idOfKey, invalid } from './operate.js';

/** The rest of the step that activated a token, such as the other flows of a split. */
const SAME_STEP: ReadonlySet<Event['type']> = new Set([
  'ElementActivated',
  'JoinReached',
  'JoinPassed',
  'JoinFired',
  'KeyBlockTaken',
] as const);

export interface Completion {
  readonly token: Token;
  /** Places in the history. */
  readonly activatedAt: number;
  readonly completedAt: number;
  /** What it saw at its end, if it has a compensation handler. */
  readonly variables: Variables | undefined;
  /** An earlier rollback has gone back past it. */
  abandoned: boolean;
}

export interface Past {
  readonly target: Token;
  /** The instance as it was once the target had been activated, and that moment's place in the history. */
  readonly then: Instance;
  readonly cut: number;
  /** The process's tokens that had begun their work by then. */
  readonly begun: ReadonlySet<number>;
  /** The process's activities, in order. */
  readonly completions: readonly Completion[];
  /** Tokens that the model or a rollback has compensated. */
  readonly undone: ReadonlySet<number>;
  /** The process now, in the fold that `completions` belong to. */
  readonly now: Token;
}

class Chronicle {
  readonly completions: Completion[] = [];
  readonly undone = new Set<number>();
  readonly instance: Instance;
  migratedAt = -1;
  private readonly activations = new Map<number, number>();

  constructor(run: Run, processId: number, history: readonly Event[]) {
    const instance = (this.instance = new Instance(run.instance.id));
    for (const [at, event] of history.entries()) {
      if (event.type === 'CompensablesSet')
        this.noteUndone((instance.items.get(event.token) as Token).compensables, event.list);
      const token = apply(instance, event, run.host.definitions);
      if (token instanceof Token && token.process.id === processId) this.note(event, token, at);
    }
  }

  private noteUndone(before: readonly Compensable[] = [], after: readonly Compensable[] = []): void {
    const kept = new Set(after.map(({ token }) => token));
    for (const { token, inner } of before.filter((entry) => !kept.has(entry.token))) {
      this.undone.add(token);
      this.noteUndone(inner);
    }
  }

  private note(event: Event, token: Token, at: number): void {
    if (event.type === 'ElementActivated') this.activations.set(token.id, at);
    if (event.type === 'ProcessMigrated') this.migratedAt = at;
    if (event.type === 'ElementCompleted' && token.element.isActivity) {
      const variables = token.element.compensationHandler && visibleVariables(token);
      this.completions.push({
        token,
        activatedAt: this.activations.get(token.id) as number,
        completedAt: at,
        variables,
        abandoned: false,
      });
    }
    if (event.type !== 'RollbackBegan') return;
    const from = this.activations.get(event.target) as number;
    for (const completion of this.completions) completion.abandoned ||= completion.completedAt > from;
    this.noteUndone(event.undos);
  }
}

function chooseTarget(
  run: Run,
  process: Token,
  { elementId = '', elementInstanceKey }: ElementChoice,
  { completions, migratedAt }: Chronicle,
): Completion {
  const id = elementInstanceKey === undefined ? undefined : idOfKey(run.instance, elementInstanceKey);
  if (elementInstanceKey === undefined) elementWith(process, elementId);
  // A loop's body completes after its iterations, so by id this finds the body.
  const found = completions.findLast(
    ({ token, abandoned }) =>
      !abandoned && (elementInstanceKey === undefined ? token.element.id === elementId : token.id === id),
  );
  if (!found)
    throw cannot(
      `'${elementInstanceKey ?? elementId}' is no task that this instance has completed and not rolled back`,
    );
  const { token, activatedAt } = found;
  if (activatedAt < migratedAt)
    throw cannot(
      `'${token.element.id}' began before the instance was migrated or changed: use a modification to go there`,
    );
  for (let inner = token; inner !== token.process; inner = inner.parent as Token) {
    const { loop, section, state, element } = inner.parent as Token;
    if (inner.element.isForCompensation || element !== inner.element.scope)
      throw invalid(`'${token.element.id}' ran as compensation, and cannot be rolled back to`);
    if (loop ?? (section && state !== 'active')) {
      throw invalid(
        `'${token.element.id}' ran inside '${element.id}', a loop, an ad-hoc sub-process or an atomic section: roll back to that, once it has completed`,
      );
    }
  }
  return found;
}

export function readPast(run: Run, process: Token, choice: ElementChoice, history: readonly Event[]): Past {
  const chronicle = new Chronicle(run, process.id, history);
  const { token: target, activatedAt } = chooseTarget(run, process, choice, chronicle);
  const then = new Instance(run.instance.id);
  const begun = new Set<number>();
  let cut = 0;
  for (let inRepair = false; cut < history.length; cut++) {
    const event = history[cut] as Event;
    if (cut > activatedAt && !inRepair && !SAME_STEP.has(event.type)) break;
    apply(then, event, run.host.definitions);
    if (event.type === 'ElementActivated') begun.add(event.scope);
    if (event.type === 'Operated') inRepair = event.action === 'modify' || event.action === 'rollback';
    if (event.type === 'RepairMade' || event.type === 'TimePassed') inRepair = false;
  }
  const { completions, undone, instance } = chronicle;
  return { target, then, cut, begun, completions, undone, now: instance.items.get(process.id) as Token };
}
