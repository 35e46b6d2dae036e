// Puts a process back to when a completed task began. Tokens and variables go back at once, and the tokens
// wait while what has completed since is compensated. A wait that has lasted since then is left alone.
import { encode, type ElementChoice, type Value, type Variables } from '../../protocol/index.js';
import { openTriggers } from '../elements/catch-events.js';
import { sectionAround } from '../elements/sections.js';
import type { Event } from '../events.js';
import { clearIncident } from '../fault.js';
import type { Run } from '../run.js';
import type { Compensable, Token, Undo } from '../state.js';
import { spawn, terminate } from '../tokens.js';
import { setLocal } from '../variables.js';
import { cannot, checkSteady, isUnderWay, type Work } from './operate.js';
import { type Past, readPast } from './past.js';

function changedFrom(
  base: ReadonlyMap<string, Value> | undefined,
  values: Iterable<[string, Value]>,
): Variables {
  const differs = (value: Value, other: Value | undefined): boolean =>
    other === undefined || (value !== other && encode(value) !== encode(other));
  return Object.fromEntries([...values].filter(([name, value]) => differs(value, base?.get(name))));
}

class Rollback {
  /** What becomes of each token of that time, by id. */
  private readonly fates = new Map<number, 'kept' | 'restored' | 'restarted'>();

  constructor(
    private readonly run: Run,
    private readonly past: Past,
    private readonly process: Token,
  ) {
    this.judge(past.then.items.get(process.id) as Token);
  }

  make(): void {
    const { run, process, past } = this;
    run.emit({ type: 'RollbackBegan', token: process.id, target: past.target.id, undos: this.undos() });
    this.restore(past.then.items.get(process.id) as Token, process);
    run.emit({ type: 'RepairMade', token: process.id });
  }

  private judge(old: Token): void {
    const { id, element, section, process, outer, state } = old;
    const isOpen = this.run.instance.items.has(id);
    const isScope = element.behavior.kind === 'scope' && process.id === this.process.id;
    if (
      isScope &&
      this.past.begun.has(id) &&
      id !== this.past.target.id &&
      (isOpen || !section) &&
      state === 'active'
    ) {
      this.fates.set(id, 'restored');
      for (const child of old.children()) this.judge(child);
    } else if (isOpen && !isScope) {
      this.fates.set(id, 'kept');
    } else if (outer && state === 'active') {
      // Which leaves out an asynchronous call that has ended since, and the handler of an earlier rollback.
      this.fates.set(id, 'restarted');
    }
  }

  /** The fate of the nearest token of that time around one that has completed. */
  private fateAround(token: Token | undefined): string | undefined {
    return token && (this.fates.get(token.id) ?? this.fateAround(token.parent));
  }

  private undos(): Undo[] {
    const { completions, undone, cut, now } = this.past;
    const undos: Undo[] = [];
    const covered = new Set<Token>();
    const isCovered = (token: Token | undefined): boolean =>
      token !== undefined && (covered.has(token) || isCovered(token.parent));
    for (const { token, completedAt, variables, abandoned } of completions.toReversed()) {
      const fate = this.fateAround(token);
      const isGone =
        fate === 'restarted' || (fate === 'restored' && completedAt >= cut && !this.fates.has(token.id));
      if (!variables || !isGone || abandoned || undone.has(token.id) || isCovered(token)) continue;
      // An event sub-process decides for itself what becomes of the activities inside its sub-process.
      const decides = token.element.compensationHandler?.type === 'EVENT_SUB_PROCESS';
      if (decides) covered.add(token);
      const values = changedFrom(now.variables, Object.entries(variables));
      undos.push({
        token: token.id,
        element: token.element.index,
        inner: decides ? token.compensables : undefined,
        locks: sectionAround(token)?.section?.locks,
        values,
      });
    }
    return undos;
  }

  private standing(list: readonly Compensable[] | undefined): Compensable[] | undefined {
    return list
      ?.filter(({ token }) => !this.past.undone.has(token))
      .map((entry) => ({ ...entry, inner: this.standing(entry.inner) }));
  }

  private restore(old: Token, scope: Token): void {
    const { run } = this;
    const isNew = scope.id !== old.id;
    const wasInterrupted = scope.interrupted;
    for (const child of scope.children())
      if (!['kept', 'restored'].includes(this.fates.get(child.id) ?? '')) terminate(run, child);
    clearIncident(run, scope);
    if (scope.parked) run.emit({ type: 'StepsReleased', token: scope.id });

    const names = [...(scope.variables?.keys() ?? [])].filter((name) => !old.variables?.has(name));
    if (names.length > 0) run.emit({ type: 'VariablesRemoved', scope: scope.id, names });
    setLocal(run, scope, changedFrom(scope.variables, old.variables ?? []));
    const { interrupted, joins = [], element } = old;
    run.emit({
      type: 'ScopeRestored',
      scope: scope.id,
      joins: [...joins],
      compensables: this.standing(old.compensables) ?? [],
      interrupted,
    });
    // A scope that has lasted has its events open still, except those that an interruption closed.
    openTriggers(
      run,
      scope,
      (element.catches ?? []).filter(({ type }) =>
        type === 'START_EVENT' ? !interrupted && (isNew || wasInterrupted) : isNew,
      ),
    );

    for (const child of old.children()) {
      const fate = this.fates.get(child.id);
      const open = run.instance.items.get(child.id) as Token | undefined;
      if (fate === 'restored') this.restore(child, open ?? spawn(run, scope, child.element));
      else if (fate === 'restarted') this.restart(child, scope);
    }
    run.schedule(scope, 'settle');
  }

  private restart({ element, payload, held }: Token, scope: Token): void {
    const { id } = spawn(this.run, scope, element);
    if (payload) this.run.emit({ type: 'PayloadHeld', token: id, ...payload });
    // These have been triggered already.
    const hasFired = element.type === 'START_EVENT' || element.type === 'BOUNDARY_EVENT';
    this.run.emit({ type: 'ElementHeld', token: id, step: held ?? (hasFired ? 'leave' : 'enter') });
  }

  /** Why it cannot be made now. */
  check(): void {
    for (const [id, fate] of this.fates) {
      const open = this.run.instance.items.get(id) as Token | undefined;
      if (fate === 'restored' && open && !isUnderWay(open))
        throw cannot(`It cannot be rolled back while '${open.element.id}' is ending`);
    }
  }
}

/** `history` is the instance's, whole and up to date. */
export function planRollback(
  run: Run,
  process: Token,
  choice: ElementChoice,
  history: readonly Event[],
): Work {
  checkSteady(process, 'rolled back');
  const rollback = new Rollback(run, readPast(run, process, choice, history), process);
  rollback.check();
  return () => rollback.make();
}
