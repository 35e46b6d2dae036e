// The rules by which a task changes hands. Each throws to refuse, or gives the change for the engine to make.
import { audienceOf, isOpenToPeople, type TaskChange, type UserTask } from '../engine/index.js';
import { type TaskCustody, TidemillError } from '../protocol/index.js';
import { TASK_LIMITS } from './limits.js';
import type { Standing } from './standing.js';
import { notFound, type Viewer } from './viewer.js';

const assignTo = (assignee: string, action: string, custody: TaskCustody): TaskChange => ({
  kind: 'assign',
  assignee,
  allowOverride: true,
  action,
  custody,
});

/** One caller's hold on one task, within the command that acts on it. */
export class Handover {
  private known: Standing | undefined;

  constructor(
    private readonly viewer: Viewer,
    private readonly key: string,
    readonly task: UserTask,
  ) {}

  get username(): string {
    return this.viewer.username;
  }

  get manages(): boolean {
    return this.viewer.manages(this.task.token.definition.process.id);
  }

  private get standing(): Standing {
    return (this.known ??= this.viewer.standingOf(audienceOf(this.task)));
  }

  refusal(reason: string, code: 'INVALID_STATE' | 'FORBIDDEN' = 'INVALID_STATE'): TidemillError {
    return new TidemillError(code, `User task ${this.key} ${reason}`);
  }

  /** One who has just lost the task to a colleague is told so. To anyone else it does not exist. */
  checkSeen(): void {
    if (this.viewer.sees(this.task)) return;
    const { viewer, standing, task } = this;
    const wasEligible =
      isOpenToPeople(task) && viewer.works(standing.audience.processId) && standing.isInPool(viewer.username);
    throw wasEligible ? this.refusal('is assigned to someone else') : notFound(this.key);
  }

  checkMayComplete(): void {
    this.checkSeen();
    if (!this.manages && !this.viewer.holds(this.standing) && !this.viewer.mayClaim(this.standing))
      throw this.refusal('is with the person to whom it was delegated: take it back first');
  }

  checkManaged(): void {
    this.checkSeen();
    if (!this.manages)
      throw this.refusal("can be changed only with the permission 'tasks.manage'", 'FORBIDDEN');
  }

  claim(): TaskChange {
    this.checkSeen();
    const { viewer, standing, username } = this;
    const { claimant, delegators } = standing.audience;
    if (standing.holder === username) return assignTo(username, 'claim', { claimant, delegators });
    if (!standing.isAllowed(username)) throw this.refusal('must be done by someone else', 'FORBIDDEN');
    const isFree = this.manages && standing.holder === null;
    if (!isFree && !viewer.holds(standing) && !viewer.mayClaim(standing))
      throw this.refusal('is assigned to someone else');
    return assignTo(username, 'claim', {
      claimant: standing.isInPool(username) ? username : null,
      delegators: [],
    });
  }

  /** Why the task cannot be handed to someone, if it cannot. */
  objectionTo(username: string): string | undefined {
    const { viewer, standing } = this;
    const { processId, assignee, delegators } = standing.audience;
    if (!viewer.roster.member(username)) return 'is not in the organisation';
    if (viewer.roster.isAway(username)) return 'has left, or is on leave without a deputy';
    if (!standing.isAllowed(username)) return 'is excluded from it';
    if (!viewer.colleagueWorks(username, processId)) return `may not work on the tasks of '${processId}'`;
    if (username === assignee) return 'has it already';
    return delegators.includes(username) ? 'has delegated it: return it instead' : undefined;
  }

  delegate(to: string): TaskChange {
    this.checkSeen();
    const { standing } = this;
    if (!this.manages && !this.viewer.holds(standing))
      throw this.refusal('is not yours to delegate: claim it first');
    const objection = this.objectionTo(to);
    if (objection) throw this.refusal(`cannot be delegated to '${to}', who ${objection}`);
    const { claimant, delegators } = standing.audience;
    if (delegators.length >= TASK_LIMITS.delegatorsMax)
      throw this.refusal(`has been handed on ${TASK_LIMITS.delegatorsMax} times, which is the limit`);
    return assignTo(to, 'delegate', {
      claimant,
      delegators: [...delegators, standing.holder ?? this.username],
    });
  }

  /** To the latest delegator who is still there, or else to the pool. A delegator takes it back for themselves. */
  giveBack(toPool: boolean): TaskChange {
    this.checkSeen();
    const { viewer, standing } = this;
    const { assignee, claimant, delegators } = standing.audience;
    const recalls = !viewer.holds(standing) && viewer.hasDelegated(standing);
    if (assignee === null) throw this.refusal('has no assignee');
    if (!this.manages && !recalls && !viewer.holds(standing)) throw this.refusal('is not yours to return');
    const place = recalls
      ? standing.placeAsDelegator(this.username)
      : delegators.findLastIndex((name) => !viewer.roster.isAway(name));
    const delegator = toPool ? undefined : delegators[place];
    if (delegator !== undefined)
      return assignTo(delegator, 'return', { claimant, delegators: delegators.slice(0, place) });
    // With neither assignee nor pool it would be everyone's.
    if (!standing.hasPool && !this.manages)
      throw this.refusal('has no pool to go back to: delegate it instead');
    return { kind: 'unassign', action: 'return' };
  }

  /** Camunda's assignment. Without `tasks.manage` it is a claim or a delegation. */
  assign(assignee: string, allowOverride: boolean): TaskChange {
    if (!this.manages)
      return { ...(assignee === this.username ? this.claim() : this.delegate(assignee)), action: undefined };
    if (this.task.excluded.includes(assignee))
      throw this.refusal(`cannot be assigned to '${assignee}', who is excluded from it`);
    return { kind: 'assign', assignee, allowOverride };
  }

  unassign(): TaskChange {
    return this.manages ? { kind: 'unassign' } : { ...this.giveBack(true), action: undefined };
  }
}
