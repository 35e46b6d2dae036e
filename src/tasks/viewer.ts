// What one caller may see of user tasks, and do with them.
import type { Access } from '../access/index.js';
import { audienceOf, isOpenToPeople, type UserTask } from '../engine/index.js';
import { type Principal, type TaskAction, type TaskAudience, TidemillError } from '../protocol/index.js';
import type { Roster } from './roster.js';
import { Standing } from './standing.js';

export function notFound(key: string): TidemillError {
  return new TidemillError('NOT_FOUND', `There is no user task ${key} that is yours or that you may claim`);
}

/** Whether someone's roles let them work on the tasks of a process. */
export function mayWork(access: Access, member: Principal, processId: string): boolean {
  return (
    access.memberCan(member, 'tasks.work', processId) || access.memberCan(member, 'tasks.manage', processId)
  );
}

/** Make one for each look at the tasks, and do not keep it: it holds the organisation of its moment. */
export class Viewer {
  readonly username: string;
  readonly tenant: string;
  private known: Roster | undefined;

  constructor(
    private readonly access: Access,
    private readonly principal: Principal,
    private readonly rosterOf: (tenant: string) => Roster,
  ) {
    this.username = principal.username;
    this.tenant = principal.tenant;
  }

  /** Read on first use, since a program that manages tasks by key never needs it. */
  get roster(): Roster {
    return (this.known ??= this.rosterOf(this.tenant));
  }

  standingOf(audience: TaskAudience): Standing {
    return new Standing(this.roster, audience);
  }

  /** Without a process, whether for all of them. */
  manages(processId?: string): boolean {
    return this.access.can(this.principal, 'tasks.manage', processId);
  }

  works(processId?: string): boolean {
    return this.access.can(this.principal, 'tasks.work', processId) || this.manages(processId);
  }

  /** Whoever may read an instance's history has no secrets to learn from its tasks. */
  readsAll(processId?: string): boolean {
    return this.manages(processId) || this.access.can(this.principal, 'instances.read', processId);
  }

  colleagueWorks(username: string, processId: string): boolean {
    return mayWork(this.access, { username, tenant: this.tenant }, processId);
  }

  holds(standing: Standing): boolean {
    return standing.isHeldBy(this.username) && this.works(standing.audience.processId);
  }

  mayClaim(standing: Standing): boolean {
    return standing.isClaimableBy(this.username) && this.works(standing.audience.processId);
  }

  hasDelegated(standing: Standing): boolean {
    return standing.placeAsDelegator(this.username) >= 0 && this.works(standing.audience.processId);
  }

  isInvolvedIn(standing: Standing): boolean {
    return this.holds(standing) || this.mayClaim(standing) || this.hasDelegated(standing);
  }

  /** Whether the task is in any of the caller's own views, or they manage it. */
  sees(task: UserTask): boolean {
    const audience = audienceOf(task);
    if (this.manages(audience.processId)) return true;
    if (isOpenToPeople(task)) return this.isInvolvedIn(this.standingOf(audience));
    return task.completedBy === this.username && this.works(audience.processId);
  }

  isUnreachable(standing: Standing): boolean {
    for (const name of standing.workers())
      if (this.colleagueWorks(name, standing.audience.processId)) return false;
    return true;
  }

  /** For an open task that the caller sees. */
  actionsOn(audience: TaskAudience, isSteady: boolean): TaskAction[] {
    const standing = this.standingOf(audience);
    const manages = this.manages(audience.processId);
    const [holds, mayClaim] = [this.holds(standing), this.mayClaim(standing)];
    const isFree = standing.holder === null && standing.isAllowed(this.username);
    const canGoBack = standing.hasPool || audience.delegators.length > 0;
    const changes: Record<Exclude<TaskAction, 'comment' | 'attach'>, boolean> = {
      claim: mayClaim || (manages && isFree),
      delegate: holds || manages,
      return: audience.assignee !== null && (manages || (holds && canGoBack) || this.hasDelegated(standing)),
      complete: holds || mayClaim || manages,
      manage: manages,
    };
    const allowed = Object.entries(changes).filter(([, isAllowed]) => isAllowed && isSteady);
    return [...allowed.map(([action]) => action as TaskAction), 'comment', 'attach'];
  }
}
