import type { Colleague, Principal } from '../protocol/index.js';
import { Desk, type Errand } from './desk.js';
import { Files } from './files.js';
import { Inbox } from './inbox.js';
import { TASK_LIMITS } from './limits.js';
import { Notices } from './notices.js';
import { Pages } from './pages.js';
import type { People, TasksParts } from './parts.js';
import { Roster } from './roster.js';
import { Viewer } from './viewer.js';

/** User tasks as people meet them. The engine keeps each task's rule, and here it meets the organisation. */
export class Tasks implements People {
  readonly desk: Desk;
  readonly inbox: Inbox;
  readonly pages: Pages;
  readonly files: Files;
  private readonly notices: Notices;
  private readonly rosters = new Map<string, Roster>();
  private readonly stopListening: () => void;

  readonly rosterOf = (tenant: string): Roster => {
    const { directory, access } = this.parts;
    let roster = this.rosters.get(tenant);
    if (!roster)
      this.rosters.set(
        tenant,
        (roster = new Roster(directory, tenant, (role) => access.isRole(tenant, role))),
      );
    return roster;
  };

  readonly viewerOf = (principal: Principal): Viewer =>
    new Viewer(this.parts.access, principal, this.rosterOf);

  constructor(private readonly parts: TasksParts) {
    this.desk = new Desk(parts, this);
    this.inbox = new Inbox(parts, this);
    this.pages = new Pages(parts, this);
    this.files = new Files(parts.store, this.desk, this.pages);
    this.notices = new Notices(parts, this);
    this.stopListening = parts.directory.onChange((tenant) => this.rosters.delete(tenant));
    parts.ownership.onTaskNotice = () => this.notices.wake();
  }

  /** Those to whom the task can be delegated, whose username or name contains the text. */
  findDelegates(errand: Errand, text: string): Promise<Colleague[]> {
    const wanted = text.toLowerCase();
    return this.desk.look(errand, (handover) => {
      const found: Colleague[] = [];
      for (const { id: username, name: displayName } of this.parts.directory
        .chartOf(errand.principal.tenant)
        .usersInOrder()) {
        if (!`${username}\n${displayName}`.toLowerCase().includes(wanted) || handover.objectionTo(username))
          continue;
        if (found.push({ username, displayName }) === TASK_LIMITS.delegatesShownMax) break;
      }
      return found;
    });
  }

  async refresh(): Promise<void> {
    this.rosters.clear();
    await this.notices.refresh();
  }

  async close(): Promise<void> {
    this.stopListening();
    await this.notices.close();
  }
}
