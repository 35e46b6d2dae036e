import { type Logger, type Principal, TidemillError } from '../protocol/index.js';
import { Mutex, type Store } from '../store/index.js';
import { Chart } from './chart.js';
import { findProblems, type Problem } from './checks.js';
import { Draft } from './draft.js';
import { type Editor, editRecord } from './edits.js';
import { USER_FIELDS } from './fields.js';
import { ORG_LIMITS } from './limits.js';
import { type Audit, readChart, readRevision, readRevisions, writeDraft } from './storage.js';
import type { Member } from './structure.js';

/** The clock may be moved or set, so the wait for a leave is cut into short ones. */
const LEAVE_CHECK_MS_MAX = 1000;
const ATTEMPTS_MAX = 5;

export interface NewMember {
  readonly username: string;
  readonly displayName?: string | undefined;
  readonly email?: string | undefined;
  readonly roles?: readonly string[] | undefined;
}

export interface DirectoryParts {
  readonly store: Store;
  readonly logger: Logger;
  /** Leaves and work histories follow it. By default the system's. */
  readonly clock?: { now(): number };
  readonly usersMaxOf: (tenant: string) => number | undefined;
  readonly isRole: (tenant: string, role: string) => boolean;
}

/** Throws to refuse a change. `membersAfter` has those who are written off too, and can be gone through again. */
export type ChangeGuard = (tenant: string, membersAfter: Iterable<Member>, by: Principal) => unknown;

export interface Proposal {
  /** How many places it takes in the queue. By default one. */
  readonly weight?: number;
  /** Runs again, on a fresh draft, if another node has changed the organisation. */
  edit(draft: Draft): void | Promise<void>;
  /** Gives the entries for the audit log, or none to leave the organisation as it is. */
  decide(draft: Draft, problems: Problem[]): Audit[] | Promise<Audit[]>;
}

class Tenancy {
  chart = new Chart();
  readonly turns = new Mutex();
  waiting = 0;
  nextLeaveTurn = Infinity;
}

/** Every tenant's organisation as it is now, in memory. */
export class Directory {
  private readonly tenancies = new Map<string, Tenancy>();
  private readonly listeners = new Set<(tenant: string) => void>();
  private readonly guards = new Set<ChangeGuard>();
  private leaveTimer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(readonly parts: DirectoryParts) {}

  now(): number {
    return (this.parts.clock ?? Date).now();
  }

  chartOf(tenant: string): Chart {
    return this.tenancies.get(tenant)?.chart ?? new Chart();
  }

  member(tenant: string, username: string): Member | undefined {
    const chart = this.tenancies.get(tenant)?.chart;
    const user = chart?.find('user', username);
    return user && chart?.memberOf(user, this.now());
  }

  /** With those who are written off. */
  members(tenant: string): Iterable<Member> {
    const [chart, now] = [this.chartOf(tenant), this.now()];
    return {
      *[Symbol.iterator]() {
        for (const user of chart.all('user')) yield chart.memberOf(user, now);
      },
    };
  }

  /** Does nothing for one who exists. A name or an address that cannot be kept is left out. */
  async ensureMember(by: Principal, tenant: string, member: NewMember): Promise<void> {
    const { username, roles } = member;
    if (this.member(tenant, username)) return;
    const issue = USER_FIELDS.username.safeParse(username).error?.issues[0];
    if (issue) throw new TidemillError('INVALID_ARGUMENT', `username: ${issue.message}`);
    const name = USER_FIELDS.displayName.safeParse(member.displayName).data;
    const email = USER_FIELDS.email.safeParse(member.email).data;
    const editor = { by: { ...by, tenant }, mayGrant: true };
    await editRecord(this, editor, 'user', username, (draft) =>
      draft.find('user', username) ? {} : { name, email, roles: roles && [...new Set(roles)] },
    );
  }

  /** The listener is called before the change is answered, and when a leave begins or ends. Gives a function that removes it. */
  onChange(listener: (tenant: string) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  /** The guard runs before each change commits, and in previews. It must not change the directory. */
  addGuard(guard: ChangeGuard): () => void {
    this.guards.add(guard);
    return () => void this.guards.delete(guard);
  }

  /** The only way in which an organisation changes: one proposal at a time for each tenant. */
  async propose(editor: Editor, proposal: Proposal): Promise<void> {
    const { store } = this.parts;
    const { tenant } = editor.by;
    const tenancy = this.tenancyOf(tenant);
    const { weight = 1 } = proposal;
    if (tenancy.waiting + weight > ORG_LIMITS.waitingChangesMax)
      throw new TidemillError('RESOURCE_EXHAUSTED', 'Too many changes to the organisation are waiting');
    tenancy.waiting += weight;
    const release = await tenancy.turns.acquire();
    try {
      for (let attempt = 0; attempt < ATTEMPTS_MAX; attempt++) {
        // Another node may have written, or a commit of this one may have lost its answer.
        await this.catchUp(tenant, await readRevision(store, tenant));
        const draft = new Draft(tenancy.chart, this.now());
        await proposal.edit(draft);
        draft.settle();
        const audits = await proposal.decide(draft, await this.judge(editor, draft));
        if (audits.length === 0 || draft.size === 0) return;
        if (!(await writeDraft(store, editor.by, draft, audits))) continue;
        tenancy.chart.adopt(draft);
        this.announce(tenant);
        return;
      }
      throw new TidemillError('RESOURCE_EXHAUSTED', 'Other nodes keep changing the organisation');
    } finally {
      tenancy.waiting -= weight;
      release();
    }
  }

  /** Reads only the tenants that have changed. */
  async refresh(): Promise<void> {
    for (const [tenant, revision] of await readRevisions(this.parts.store))
      await this.tenancyOf(tenant).turns.run(() => this.catchUp(tenant, revision));
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.leaveTimer);
  }

  private tenancyOf(tenant: string): Tenancy {
    let tenancy = this.tenancies.get(tenant);
    if (!tenancy) this.tenancies.set(tenant, (tenancy = new Tenancy()));
    return tenancy;
  }

  private async catchUp(tenant: string, revision: number): Promise<void> {
    const tenancy = this.tenancyOf(tenant);
    if (tenancy.chart.revision === revision) return;
    tenancy.chart = await readChart(this.parts.store, tenant, revision);
    this.announce(tenant);
  }

  private async judge({ by, mayGrant }: Editor, draft: Draft): Promise<Problem[]> {
    if (draft.size === 0) return [];
    const problems = await findProblems(draft, {
      mayGrant,
      usersMax: this.parts.usersMaxOf(by.tenant),
      isRole: (role) => this.parts.isRole(by.tenant, role),
    });
    if (problems.length > 0) return problems;
    try {
      for (const guard of this.guards) await guard(by.tenant, membersAfter(draft), by);
      return [];
    } catch (error) {
      if (error instanceof TidemillError) return [{ code: error.code, message: error.message }];
      throw error;
    }
  }

  private announce(tenant: string): void {
    const tenancy = this.tenancyOf(tenant);
    tenancy.nextLeaveTurn = tenancy.chart.nextTurn(this.now());
    if (tenancy.nextLeaveTurn < Infinity) this.watchLeaves();
    for (const listener of this.listeners) {
      try {
        listener(tenant);
      } catch (error) {
        // The change is committed, and its caller must hear so.
        this.parts.logger.error({ err: error, tenant }, 'A listener to the organisation failed');
      }
    }
  }

  private watchLeaves(): void {
    clearTimeout(this.leaveTimer);
    let next = Infinity;
    for (const { nextLeaveTurn } of this.tenancies.values()) next = Math.min(next, nextLeaveTurn);
    if (next === Infinity || this.isClosed) return;
    const check = (): void => {
      for (const [tenant, { nextLeaveTurn }] of this.tenancies)
        if (nextLeaveTurn <= this.now()) this.announce(tenant);
      this.watchLeaves();
    };
    this.leaveTimer = setTimeout(check, Math.max(1, Math.min(next - this.now(), LEAVE_CHECK_MS_MAX))).unref();
  }
}

function membersAfter(draft: Draft): Iterable<Member> {
  return {
    *[Symbol.iterator]() {
      const isWide = draft.reachesOthers();
      for (const user of draft.all('user')) {
        const isSame = !isWide && !draft.changed.user.has(user.id);
        yield isSame ? draft.base.memberOf(user, draft.now) : draft.toMember(user, draft.now);
      }
    },
  };
}
