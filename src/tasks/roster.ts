// One tenant's people, indexed by what an assignment can name. It is dropped when the organisation changes.
import type { Directory, Member } from '../org/index.js';
import type { TaskPool } from '../protocol/index.js';

const KINDS = ['groups', 'roles', 'positions', 'units'] as const;
const RECORD_TYPES = { groups: 'group', positions: 'position', units: 'unit' } as const;
const NOBODY: ReadonlySet<string> = new Set();

type Kind = (typeof KINDS)[number];

/** Usernames, or everyone, which includes callers who are not in the organisation. */
export type Circle = ReadonlySet<string> | 'everyone';

/** The people of a circle, then their managers, and so on as far as has been asked. */
type Ladder = ReadonlySet<string>[];

function addTo<T>(map: Map<string, Set<T>>, key: string, item: T): void {
  map.set(key, (map.get(key) ?? new Set<T>()).add(item));
}

export class Roster {
  private readonly members = new Map<string, Member>();
  private readonly ladders = new Map<string, Ladder>();
  private readonly everyone: Ladder;
  private readonly absentByStandIn = new Map<string, Set<string>>();
  /** Lanes carry the names that people read, while members carry ids. */
  private readonly byLabel = new Map<string, Set<string>>();

  constructor(
    directory: Directory,
    tenant: string,
    private readonly isRole: (role: string) => boolean,
  ) {
    const circles = new Map<string, Set<string>>();
    const staff = new Set<string>();
    for (const member of directory.members(tenant)) {
      this.members.set(member.username, member);
      if (member.status === 'written-off') continue;
      staff.add(member.username);
      for (const kind of KINDS)
        for (const name of member[kind]) addTo(circles, `${kind}/${name}`, member.username);
    }
    this.everyone = [staff];
    for (const [key, circle] of circles) this.ladders.set(key, [circle]);
    for (const username of staff) {
      const standIn = this.standInFor(username);
      if (standIn !== undefined) addTo(this.absentByStandIn, standIn, username);
    }
    const chart = directory.chartOf(tenant);
    // What a leaver started or was given goes to the manager whom they would have now.
    for (const user of chart.all('user')) {
      const leaver = user.isWrittenOff && this.members.get(user.id);
      if (leaver)
        this.members.set(user.id, { ...leaver, manager: chart.managerOf({ ...user, isWrittenOff: false }) });
    }
    for (const [kind, type] of Object.entries(RECORD_TYPES))
      for (const { id, name } of chart.all(type))
        for (const label of [id, name]) addTo(this.byLabel, label, `${kind}/${id}`);
  }

  member(username: string): Member | undefined {
    return this.members.get(username);
  }

  /** The first who is at work, in the line of deputies of someone on leave. */
  standInFor(username: string): string | undefined {
    const seen = new Set<Member>();
    let member = this.members.get(username);
    for (; member?.status === 'on-leave' && !seen.has(member); member = this.members.get(member.deputy ?? ''))
      seen.add(member);
    return seen.size > 0 && member?.status === 'active' ? member.username : undefined;
  }

  /** Those on leave for whom someone stands in. */
  absentFor(username: string): ReadonlySet<string> {
    return this.absentByStandIn.get(username) ?? NOBODY;
  }

  /** Someone has gone, or is on leave and has nobody to stand in. A name that is unknown may be an outside user's. */
  isAway(username: string): boolean {
    const status = this.members.get(username)?.status;
    return status === 'written-off' || (status === 'on-leave' && this.standInFor(username) === undefined);
  }

  usernamesOf(circle: Circle): ReadonlySet<string> {
    return circle === 'everyone' ? this.climb(this.everyone, 0) : circle;
  }

  circlesOf(pool: TaskPool): Circle[] {
    const { users, lanes, managerLevel = 0 } = pool;
    const keys = lanes
      ? this.keysOfLane(lanes)
      : KINDS.flatMap((kind: Kind) => pool[kind]?.map((name) => `${kind}/${name}`) ?? []);
    if (!keys) return [managerLevel === 0 ? 'everyone' : this.climb(this.everyone, managerLevel)];
    const ladders = keys.map((key) => this.ladders.get(key) ?? [NOBODY]);
    if (users) ladders.push([new Set(users)]);
    return ladders.map((ladder) => this.climb(ladder, managerLevel));
  }

  /** What exists counts even with nobody in it, or a team's tasks would go to everyone when its last member left. */
  private keysOfLane(labels: readonly string[]): string[] | undefined {
    return labels
      .map((label) => [...(this.byLabel.get(label) ?? []), ...(this.isRole(label) ? [`roles/${label}`] : [])])
      .find((keys) => keys.length > 0);
  }

  private climb(ladder: Ladder, level: number): ReadonlySet<string> {
    while (ladder.length <= level)
      ladder.push(
        new Set([...(ladder.at(-1) ?? [])].flatMap((name) => this.members.get(name)?.manager ?? [])),
      );
    return ladder[level] ?? NOBODY;
  }
}
