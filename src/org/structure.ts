// What follows from the records: who heads a unit, who manages whom, and which roles someone has.
import { TidemillError } from '../protocol/index.js';
import { ORG_LIMITS } from './limits.js';
import { isAway, type Records, type RecordType, type UserRecord } from './records.js';

export interface Member {
  readonly username: string;
  readonly displayName: string;
  readonly email: string | null;
  readonly status: 'active' | 'on-leave' | 'written-off';
  /** Who stands in while they are on leave. Null at any other time. */
  readonly deputy: string | null;
  /** Their own, and those that come with their groups and positions. All sets are empty once they are written off. */
  readonly roles: ReadonlySet<string>;
  readonly groups: ReadonlySet<string>;
  readonly positions: ReadonlySet<string>;
  /** The units that they are in, and all above those. */
  readonly units: ReadonlySet<string>;
  readonly manager: string | null;
}

/** The holders of each unit's head positions, in the order of their usernames. */
export type Heads = ReadonlyMap<string, readonly string[]>;

const NONE: ReadonlySet<string> = new Set();
const setOf = (names: readonly string[]): ReadonlySet<string> => (names.length > 0 ? new Set(names) : NONE);

/** An organisation as it is, or as a change would leave it. */
export abstract class Structure {
  abstract find<Type extends RecordType>(type: Type, id: string): Records[Type] | undefined;
  abstract all<Type extends RecordType>(type: Type): Iterable<Records[Type]>;
  abstract heads(): Heads;

  get<Type extends RecordType>(type: Type, id: string): Records[Type] {
    const record = this.find(type, id);
    if (!record) throw new TidemillError('NOT_FOUND', `There is no ${type} '${id}'`);
    return record;
  }

  isActive(type: RecordType, id: string | null): boolean {
    return id !== null && this.find(type, id)?.isWrittenOff === false;
  }

  /** The unit and those above it, nearest first. Cut one past the limit, since a draft may have a cycle. */
  lineOf(unit: string | undefined): string[] {
    const line: string[] = [];
    for (let id = unit; id !== undefined && line.length <= ORG_LIMITS.unitDepthMax;) {
      line.push(id);
      id = this.find('unit', id)?.parent ?? undefined;
    }
    return line;
  }

  /** Those of their positions first. */
  ownUnitsOf({ positions, units }: UserRecord): string[] {
    return [...positions.flatMap((id) => this.find('position', id)?.unit ?? []), ...units];
  }

  unitsOf(user: UserRecord): string[] {
    return user.isWrittenOff ? [] : this.ownUnitsOf(user).flatMap((unit) => this.lineOf(unit));
  }

  /** May repeat a role. */
  rolesOf(user: UserRecord | undefined): string[] {
    if (!user || user.isWrittenOff) return [];
    const roles = [...user.roles];
    for (const id of user.groups) roles.push(...(this.find('group', id)?.roles ?? []));
    for (const id of user.positions) roles.push(...(this.find('position', id)?.roles ?? []));
    return roles;
  }

  managerOf(user: UserRecord): string | null {
    if (user.isWrittenOff) return null;
    if (this.isActive('user', user.manager)) return user.manager;
    // Joining a project does not change whom one reports to.
    const own = this.ownUnitsOf(user);
    const home = own.find((id) => this.find('unit', id)?.kind !== 'project-team') ?? own[0];
    const heads = this.heads();
    const line = this.lineOf(home).map((unit) => heads.get(unit));
    // Above the highest unit that they head, or a director who also runs a team would report to a subordinate.
    const above = line.slice(line.findLastIndex((names) => names?.includes(user.id)) + 1);
    return above.find((names) => names !== undefined)?.[0] ?? null;
  }

  toMember(user: UserRecord, now: number): Member {
    const { isWrittenOff } = user;
    const status = isWrittenOff ? 'written-off' : isAway(user, now) ? 'on-leave' : 'active';
    const deputy = user.leave?.deputy ?? null;
    return {
      username: user.id,
      displayName: user.name,
      email: user.email,
      status,
      deputy: status === 'on-leave' && this.isActive('user', deputy) ? deputy : null,
      roles: setOf(this.rolesOf(user)),
      groups: isWrittenOff ? NONE : setOf(user.groups),
      positions: isWrittenOff ? NONE : setOf(user.positions),
      units: setOf(this.unitsOf(user)),
      manager: this.managerOf(user),
    };
  }

  protected findHeads(): Heads {
    const heads = new Map<string, string[]>();
    for (const user of this.all('user')) {
      if (user.isWrittenOff) continue;
      for (const id of user.positions) {
        const position = this.find('position', id);
        if (!position?.isHead) continue;
        const names = heads.get(position.unit);
        if (names) names.push(user.id);
        else heads.set(position.unit, [user.id]);
      }
    }
    for (const names of heads.values()) names.sort();
    return heads;
  }
}
