// Who holds a task and who may take it, given its audience and the organisation as it is now.
import { isAnyones } from '../engine/index.js';
import type { TaskAudience } from '../protocol/index.js';
import type { Circle, Roster } from './roster.js';

export class Standing {
  /** The assignee, unless they have left, are excluded, or are no longer among those from whom they claimed it. */
  readonly holder: string | null;
  /** Those whom the task is for, whoever has it. */
  private readonly pool: Circle[];
  /** Those who may claim it now. */
  private readonly takers: Circle[];

  constructor(
    private readonly roster: Roster,
    readonly audience: TaskAudience,
  ) {
    const { assignee, claimant, pools, delegators } = audience;
    this.pool = isAnyones(audience) ? ['everyone'] : pools.flatMap((pool) => roster.circlesOf(pool));
    const hasLapsed = (name: string): boolean =>
      !this.isAllowed(name) || (name === claimant && !this.isInPool(name));
    this.holder = assignee === null || hasLapsed(assignee) ? null : assignee;
    if (this.holder !== null && !roster.isAway(this.holder)) {
      this.takers = pools.filter(({ over }) => over === assignee).flatMap((pool) => roster.circlesOf(pool));
      return;
    }
    // A task that was given to one person has no pool to fall back to.
    const manager =
      this.pool.length === 0 && assignee !== null ? roster.member(assignee)?.manager : undefined;
    this.takers = [...this.pool, new Set([...delegators, ...(manager ? [manager] : [])])];
  }

  get hasPool(): boolean {
    return this.pool.length > 0;
  }

  isAllowed(username: string): boolean {
    return (
      !this.audience.excluded.includes(username) && this.roster.member(username)?.status !== 'written-off'
    );
  }

  isInPool(username: string): boolean {
    return this.reaches(this.pool, username);
  }

  isHeldBy(username: string): boolean {
    return this.holder !== null && this.selvesOf(username).includes(this.holder);
  }

  isClaimableBy(username: string): boolean {
    return !this.isHeldBy(username) && this.reaches(this.takers, username);
  }

  /** Where in the line of delegators someone is, or -1. */
  placeAsDelegator(username: string): number {
    const selves = this.selvesOf(username);
    return this.audience.delegators.findIndex((name) => selves.includes(name));
  }

  /** Who is at work and holds or may claim it, with deputies in the place of the absent. A name may come twice. */
  *workers(): Generator<string> {
    const { roster, holder } = this;
    for (const circle of holder === null ? this.takers : [new Set([holder]), ...this.takers]) {
      for (const name of roster.usernamesOf(circle)) {
        const worker = roster.standInFor(name) ?? name;
        if (roster.member(worker)?.status === 'active' && this.isAllowed(name) && this.isAllowed(worker))
          yield worker;
      }
    }
  }

  /** Someone, and those for whom they stand in. */
  private selvesOf(username: string): string[] {
    if (!this.isAllowed(username)) return [];
    return [username, ...this.roster.absentFor(username)].filter((name) => this.isAllowed(name));
  }

  private reaches(circles: readonly Circle[], username: string): boolean {
    return this.selvesOf(username).some((name) =>
      circles.some((circle) => circle === 'everyone' || circle.has(name)),
    );
  }
}
