// Lists of tasks. Open tasks share few audiences, so each audience is judged once against the organisation,
// and the database filters, sorts, counts and pages the tasks of those that pass.
import { type RawBuilder, sql } from 'kysely';
import type {
  InboxCounts,
  InboxTask,
  InboxView,
  Principal,
  SearchResult,
  TaskAudience,
  UserTask,
} from '../protocol/index.js';
import {
  INBOX,
  type InboxRow,
  type Searchable,
  type SearchInput,
  someUserTasks,
  USER_TASKS,
} from '../search/index.js';
import type { People, TasksParts } from './parts.js';
import type { Standing } from './standing.js';
import type { Viewer } from './viewer.js';

type Sql = RawBuilder<unknown>;
type OpenView = Exclude<InboxView, 'completed' | 'all'>;

/** The parsed audiences that are kept, by the length of their JSON. */
const CACHED_LENGTH_MAX = 8 * 1024 * 1024;

const OPEN_VIEWS: Record<OpenView, (viewer: Viewer, standing: Standing) => boolean> = {
  mine: (viewer, standing) => viewer.holds(standing),
  claimable: (viewer, standing) => viewer.mayClaim(standing),
  delegated: (viewer, standing) => viewer.hasDelegated(standing),
  unreachable: (viewer, standing) =>
    viewer.manages(standing.audience.processId) && viewer.isUnreachable(standing),
};

export function completeRow(viewer: Viewer, row: InboxRow, now: number, isSuspended: boolean): InboxTask {
  const isOpen = row.completionDate === null;
  return {
    ...row,
    isOverdue: isOpen && row.dueDate !== null && Date.parse(row.dueDate) <= now,
    actions: isOpen ? viewer.actionsOn(row.audience, row.state === 'CREATED' && !isSuspended) : [],
  };
}

export class Inbox {
  /** An id is the digest of its audience, so nothing here can go stale. */
  private audiences = new Map<string, TaskAudience>();
  private cachedLength = 0;

  constructor(
    private readonly parts: TasksParts,
    private readonly people: People,
  ) {}

  async search(principal: Principal, view: InboxView, query: SearchInput): Promise<SearchResult<InboxTask>> {
    const { search, ownership } = this.parts;
    const rows = await this.rowsOf(principal, view);
    const { items, page } = await search.find({ ...INBOX, rows }, principal.tenant, query, {
      isSettled: true,
    });
    const [viewer, now] = [this.people.viewerOf(principal), ownership.clock.now()];
    return { items: items.map((row) => completeRow(viewer, row, now, false)), page };
  }

  async count(principal: Principal): Promise<InboxCounts> {
    const { store, ownership } = this.parts;
    const [viewer, standings] = await this.judgeOpen(principal);
    const count = async (where: Sql): Promise<number> => {
      const { rows } = await sql<{ count: number }>`
        select count(*) as count from user_task where tenant = ${principal.tenant} and ${where}`.execute(
        store.reads,
      );
      return rows[0]?.count ?? 0;
    };
    const inView = (view: OpenView): Sql =>
      this.having(standings, (standing) => OPEN_VIEWS[view](viewer, standing));
    const mine = inView('mine');
    return {
      mine: await count(mine),
      overdue: await count(sql`${mine} and due_time <= ${ownership.clock.now()}`),
      claimable: await count(inView('claimable')),
      delegated: await count(inView('delegated')),
      completed: await count(await this.completedBy(viewer)),
      unreachable: await count(inView('unreachable')),
    };
  }

  /** Camunda's user tasks, as far as the caller may see them. Reads by key need no more than `byKey` gives. */
  async visibleTo(principal: Principal, { byKey = false } = {}): Promise<Searchable<UserTask>> {
    const caller = this.people.viewerOf(principal);
    if (caller.readsAll()) return USER_TASKS;
    const accepts: Parameters<typeof someUserTasks>[1] = (task) =>
      caller.readsAll(task.token.definition.process.id) || caller.sees(task);
    if (byKey) return someUserTasks(sql`1 = 0`, accepts);
    const [viewer, standings] = await this.judgeOpen(principal);
    const parts = [
      this.having(standings, (standing) => viewer.isInvolvedIn(standing)),
      await this.completedBy(viewer),
      await this.inProcesses(viewer.tenant, (processId) => viewer.readsAll(processId)),
    ];
    return someUserTasks(sql`(${sql.join(parts, sql` or `)})`, accepts);
  }

  private async rowsOf(principal: Principal, view: InboxView): Promise<Sql> {
    if (view !== 'completed' && view !== 'all') {
      const [viewer, standings] = await this.judgeOpen(principal);
      return this.having(standings, (standing) => OPEN_VIEWS[view](viewer, standing));
    }
    await this.parts.ownership.runtime.settle();
    const viewer = this.people.viewerOf(principal);
    if (view === 'completed') return this.completedBy(viewer);
    return this.inProcesses(viewer.tenant, (processId) => viewer.manages(processId));
  }

  private async completedBy(viewer: Viewer): Promise<Sql> {
    const allowed = await this.inProcesses(viewer.tenant, (processId) => viewer.works(processId));
    return sql`(completed_by = ${viewer.username} and ${allowed})`;
  }

  /** `allows` is asked without a process first, which says whether it holds for all. */
  private async inProcesses(tenant: string, allows: (processId?: string) => boolean): Promise<Sql> {
    if (allows()) return sql`1 = 1`;
    const rows = await this.parts.store.reads
      .selectFrom('definition')
      .select('id')
      .distinct()
      .where('tenant', '=', tenant)
      .where('kind', '=', 'process')
      .execute();
    return this.among(
      'process_id',
      rows.map(({ id }) => id).filter((id) => allows(id)),
    );
  }

  private having(standings: ReadonlyMap<string, Standing>, passes: (standing: Standing) => boolean): Sql {
    const ids = [...standings].filter(([, standing]) => passes(standing)).map(([id]) => id);
    return sql`(audience_id is not null and ${this.among('audience_id', ids)})`;
  }

  /** One parameter, since the values may be more than a statement can take. */
  private among(column: string, values: readonly string[]): Sql {
    if (values.length === 0) return sql`1 = 0`;
    const list = JSON.stringify(values);
    return this.parts.store.kind === 'sqlite'
      ? sql`${sql.ref(column)} in (select value from json_each(${list}))`
      : sql`${sql.ref(column)} in (select json_array_elements_text(cast(cast(${list} as text) as json)))`;
  }

  private async judgeOpen(principal: Principal): Promise<[Viewer, Map<string, Standing>]> {
    const audiences = await this.openAudiences(principal.tenant);
    const viewer = this.people.viewerOf(principal);
    return [viewer, new Map(audiences.map(([id, audience]) => [id, viewer.standingOf(audience)]))];
  }

  private async openAudiences(tenant: string): Promise<[string, TaskAudience][]> {
    const { store, ownership } = this.parts;
    await ownership.runtime.settle();
    if (this.cachedLength > CACHED_LENGTH_MAX)
      [this.audiences, this.cachedLength] = [new Map<string, TaskAudience>(), 0];
    const known = this.audiences;
    const open = sql`user_task where tenant = ${tenant} and audience_id is not null`;
    const { rows } = await sql<{ id: string }>`select distinct audience_id as id from ${open}`.execute(
      store.reads,
    );
    const missing = rows.map(({ id }) => id).filter((id) => !known.has(id));
    if (missing.length > 0) {
      const found = await sql<{ id: string; audience: string }>`
        select audience_id as id, min(audience) as audience from ${open} and ${this.among('audience_id', missing)}
        group by audience_id`.execute(store.reads);
      for (const { id, audience } of found.rows) {
        known.set(id, JSON.parse(audience) as TaskAudience);
        this.cachedLength += audience.length;
      }
    }
    return rows.flatMap(({ id }): [string, TaskAudience][] => {
      const audience = known.get(id);
      return audience ? [[id, audience]] : [];
    });
  }
}
