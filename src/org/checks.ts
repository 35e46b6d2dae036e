// Everything that is wrong with a draft. It is judged as a whole, so the order of its changes does not matter.
import type { ErrorCode } from '../protocol/index.js';
import { deputyCycles, managerCycles, unitCycles } from './cycles.js';
import type { Change, Draft } from './draft.js';
import { ORG_LIMITS } from './limits.js';
import { MEMBERSHIPS, RECORD_TYPES, type RecordType, type UserRecord } from './records.js';
import { inSlices } from './slices.js';

export interface Problem {
  readonly code: ErrorCode;
  readonly message: string;
  /** Absent when no one record is the cause. */
  readonly record?: { readonly type: RecordType; readonly id: string };
}

export interface Rules {
  readonly isRole: (role: string) => boolean;
  readonly usersMax: number | undefined;
  /** Whether the caller may give and take roles. */
  readonly mayGrant: boolean;
}

const CYCLE_NAMES_SHOWN_MAX = 8;

function haveSame(a: readonly string[], b: readonly string[]): boolean {
  return a.every((name) => b.includes(name)) && b.every((name) => a.includes(name));
}

const ownRoles = (record: Change['before']): readonly string[] =>
  record && 'roles' in record ? record.roles : [];

class Checker {
  readonly problems: Problem[] = [];

  constructor(
    private readonly draft: Draft,
    private readonly rules: Rules,
  ) {}

  async run(): Promise<void> {
    const { draft } = this;
    this.checkSizes();
    if (this.problems.length > 0) return;
    await inSlices(draft.allChanges(), (change) => this.checkRoles(change));
    for (const { after } of draft.changes('unit'))
      if (after.parent !== null) this.checkLink('unit', after, 'is in', 'unit', after.parent);
    await inSlices(draft.changes('position'), ({ after }) => {
      if (after.unit === '') this.add('position', after.id, 'needs a unit');
      else this.checkLink('position', after, 'is in', 'unit', after.unit);
    });
    await inSlices(draft.changes('user'), (change) => this.checkUser(change));
    if (draft.changed.unit.size > 0 && !this.checkTree()) return;
    this.addCycles('user', managerCycles(draft), 'would be their own manager');
    this.addCycles('user', deputyCycles(draft), 'would be their own deputy, with all of these away at once');
  }

  private add(type: RecordType, id: string, text: string, code: ErrorCode = 'INVALID_ARGUMENT'): void {
    this.problems.push({ code, record: { type, id }, message: `The ${type} '${id}' ${text}` });
  }

  private checkSizes(): void {
    const { draft } = this;
    const refuse = (message: string): void => void this.problems.push({ code: 'INVALID_STATE', message });
    for (const type of RECORD_TYPES) {
      const added = [...draft.changes(type)].filter(({ before }) => !before).length;
      const max = ORG_LIMITS.recordsMax[type];
      if (added > 0 && draft.base.records[type].size + added > max)
        refuse(`An organisation may have ${max} ${type}s, with those that are written off`);
    }
    let growth = 0;
    for (const { before, after } of draft.changes('user'))
      growth += Number(!after.isWrittenOff) - Number(before?.isWrittenOff === false);
    const { usersMax = Infinity } = this.rules;
    const count = draft.base.activeUserCount + growth;
    // A tenant whose quota was lowered must still be able to edit and to shrink.
    if (growth > 0 && count > usersMax)
      refuse(`The tenant's quota is ${usersMax} users, and this would make ${count}`);
  }

  private checkRoles({ type, before, after }: Change): void {
    const { draft, rules } = this;
    const [had, has] = [ownRoles(before), ownRoles(after)];
    if (!rules.mayGrant) {
      const isSame =
        haveSame(had, has) &&
        (type !== 'user' ||
          haveSame(draft.base.rolesOf(before as UserRecord), draft.rolesOf(after as UserRecord)));
      const text = 'would gain or lose a role, which needs the permission access.manage';
      if (!isSame) this.add(type, after.id, text, 'FORBIDDEN');
    }
    for (const role of has) {
      if (!had.includes(role) && !rules.isRole(role))
        this.add(type, after.id, `has the role '${role}', which does not exist`);
    }
  }

  private checkLink(type: RecordType, from: Change['after'], verb: string, to: RecordType, id: string): void {
    const target = this.draft.find(to, id);
    if (!target) this.add(type, from.id, `${verb} the ${to} '${id}', which does not exist`);
    else if (target.isWrittenOff && !from.isWrittenOff)
      this.add(type, from.id, `${verb} the ${to} '${id}', which is written off`, 'INVALID_STATE');
  }

  private checkUser({ before, after: user }: Change<'user'>): void {
    for (const [type, list] of MEMBERSHIPS)
      for (const id of user[list]) this.checkLink('user', user, 'is in', type, id);
    const links = [
      ['manager', user.manager, before?.manager],
      ['deputy', user.leave?.deputy ?? null, before?.leave?.deputy],
    ] as const;
    for (const [what, id, earlier] of links) {
      if (id === null || id === earlier) continue;
      if (!this.draft.find('user', id))
        this.add('user', user.id, `has the ${what} '${id}', who does not exist`);
      // A link outlasts a write-off, without effect, so an export may bring both at once.
      else if (this.draft.base.find('user', id)?.isWrittenOff && !this.draft.isActive('user', id))
        this.add('user', user.id, `has the ${what} '${id}', who is written off`, 'INVALID_STATE');
    }
  }

  /** False if it is not a tree. */
  private checkTree(): boolean {
    const { draft } = this;
    const cycles = unitCycles(draft);
    this.addCycles('unit', cycles, 'would be inside itself');
    if (cycles.length > 0) return false;
    const { unitDepthMax } = ORG_LIMITS;
    const tooDeep = new Set<string>();
    const occupants = new Map<string, string>();
    for (const { id, parent, isWrittenOff } of draft.all('unit')) {
      const line = draft.lineOf(id);
      if (line.length > unitDepthMax) tooDeep.add(line.find((each) => draft.changed.unit.has(each)) ?? id);
      if (parent !== null && !isWrittenOff) occupants.set(parent, `the unit '${id}'`);
    }
    for (const id of tooDeep) this.add('unit', id, `would make the tree deeper than ${unitDepthMax} levels`);
    const closed = [...draft.changed.unit.values()].filter((unit) => unit.isWrittenOff);
    for (const user of closed.length > 0 ? draft.all('user') : []) {
      if (user.isWrittenOff) continue;
      for (const unit of draft.ownUnitsOf(user)) occupants.set(unit, `the user '${user.id}'`);
    }
    for (const { id } of closed) {
      const occupant = occupants.get(id);
      if (occupant) this.add('unit', id, `cannot be written off while ${occupant} is in it`, 'INVALID_STATE');
    }
    return true;
  }

  /** Blames each changed record on a cycle, since any of them may be the mistake. */
  private addCycles(type: RecordType, cycles: string[][], text: string): void {
    for (const cycle of cycles) {
      const changed = [...cycle.entries()].filter(([, id]) => this.draft.changed[type].has(id));
      for (const [at, id] of changed.length > 0 ? changed : [...cycle.entries()].slice(0, 1)) {
        const length = Math.min(cycle.length, CYCLE_NAMES_SHOWN_MAX);
        const shown = Array.from({ length }, (_, step) => cycle[(at + step) % cycle.length]);
        if (length < cycle.length) shown.push('...');
        this.add(type, id, `${text}: ${[...shown, id].join(' > ')}`);
      }
    }
  }
}

export async function findProblems(draft: Draft, rules: Rules): Promise<Problem[]> {
  const checker = new Checker(draft, rules);
  await checker.run();
  return checker.problems;
}
