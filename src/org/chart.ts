import type { Draft } from './draft.js';
import {
  emptyMaps,
  type Named,
  nextTurn,
  RECORD_TYPES,
  type RecordMaps,
  type Records,
  type RecordType,
  type UserRecord,
} from './records.js';
import { type Heads, type Member, Structure } from './structure.js';

/** One tenant's organisation as it was committed. What follows from it is worked out when first asked for. */
export class Chart extends Structure {
  activeUserCount = 0;
  /** Those with a leave, which are the only ones whom time changes. */
  readonly absentees = new Map<string, UserRecord>();
  private readonly members = new Map<string, Member>();
  private knownHeads: Heads | undefined;
  private usernames: string[] | undefined;

  constructor(
    public revision = 0,
    readonly records: RecordMaps = emptyMaps(),
  ) {
    super();
    for (const user of records.user.values()) this.count(undefined, user);
  }

  find<Type extends RecordType>(type: Type, id: string): Records[Type] | undefined {
    return this.records[type].get(id);
  }

  all<Type extends RecordType>(type: Type): Iterable<Records[Type]> {
    return this.records[type].values();
  }

  heads(): Heads {
    return (this.knownHeads ??= this.findHeads());
  }

  usersInOrder(): UserRecord[] {
    this.usernames ??= [...this.records.user.keys()].sort();
    return this.usernames.map((id) => this.get('user', id));
  }

  memberOf(user: UserRecord, now: number): Member {
    if (user.leave) return this.toMember(user, now);
    let member = this.members.get(user.id);
    if (!member) this.members.set(user.id, (member = this.toMember(user, now)));
    return member;
  }

  /** When a leave next begins or ends. */
  nextTurn(now: number): number {
    let next = Infinity;
    for (const user of this.absentees.values()) next = Math.min(next, nextTurn(user, now));
    return next;
  }

  adopt(draft: Draft): void {
    if (draft.reachesOthers()) {
      this.members.clear();
      this.knownHeads = undefined;
    }
    for (const { before, after } of draft.changes('user')) {
      this.members.delete(after.id);
      this.count(before, after);
      if (!before) this.usernames = undefined;
    }
    for (const type of RECORD_TYPES) {
      const records: Map<string, Named> = this.records[type];
      for (const [id, record] of draft.changed[type]) records.set(id, record);
    }
    this.revision++;
  }

  private count(before: UserRecord | undefined, after: UserRecord): void {
    this.activeUserCount += Number(!after.isWrittenOff) - Number(before?.isWrittenOff === false);
    if (after.leave && !after.isWrittenOff) this.absentees.set(after.id, after);
    else this.absentees.delete(after.id);
  }
}
