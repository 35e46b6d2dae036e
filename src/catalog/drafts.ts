import { kindOf, sourceOf } from '../model/index.js';
import {
  type Draft,
  type DraftSource,
  type DraftSummary,
  type InputOf,
  type ModelFileType,
  type Principal,
  TidemillError,
} from '../protocol/index.js';
import type { Clock, RequestId } from '../runtime/index.js';
import { type DraftTable, recordAudit, type Store } from '../store/index.js';
import { checkFileName, compileIfAble } from './compile-resources.js';
import {
  type Db,
  findFile,
  findFileMates,
  findNewest,
  findRow,
  firstFreeKey,
  requireRow,
} from './definition-rows.js';
import {
  checkEditable,
  checkUnlocked,
  describeDraft,
  DRAFT_HEAD,
  lockOf,
  requireDraft,
  updateDraft,
} from './draft-rows.js';
import { emptyModel } from './empty-models.js';
import { VERSION_LIMITS } from './limits.js';
import { transact } from './transact.js';

const TYPES = { process: 'bpmn', requirements: 'dmn', form: 'form' } as const;
const DOUBT = 'the draft may or may not be changed. Read it again';

export const typeOfFile = (name: string, content: string): ModelFileType => TYPES[kindOf(name, content)];

type Beginning = Pick<DraftTable, 'name' | 'content'> & { readonly baseKeys: readonly number[] };

/** Files that are being edited. Their text need not be a valid model. */
export class Drafts {
  private lastIssuedKey = 0;

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  /** The last changed first. */
  async list(tenant: string): Promise<DraftSummary[]> {
    const drafts = await this.store.reads
      .selectFrom('draft')
      .select(DRAFT_HEAD)
      .where('tenant', '=', tenant)
      .orderBy('changed_time', 'desc')
      .orderBy('key', 'desc')
      .execute();
    return drafts.map((draft) => describeDraft(draft, this.clock.now()));
  }

  async get(tenant: string, key: string): Promise<Draft> {
    return this.whole(await requireDraft(this.store.reads, tenant, key));
  }

  async create(principal: Principal, source: DraftSource, requestId?: RequestId): Promise<Draft> {
    const { tenant, username } = principal;
    const { name, content, baseKeys } = await this.begin(tenant, source);
    const request = requestId ? JSON.stringify([username, requestId.client, requestId.sequence]) : null;
    const draft = await transact(this.store, 'the draft may or may not be created', async (db) => {
      const others = await db
        .selectFrom('draft')
        .select(['key', 'request'])
        .where('tenant', '=', tenant)
        .execute();
      const first = request === null ? undefined : others.find((other) => other.request === request);
      if (first) return requireDraft(db, tenant, String(first.key));
      if (others.length >= VERSION_LIMITS.draftsPerTenantMax) {
        const message = `There are ${VERSION_LIMITS.draftsPerTenantMax} drafts, which is the limit: delete one first`;
        throw new TidemillError('INVALID_STATE', message);
      }
      const now = Date.now();
      this.lastIssuedKey = await firstFreeKey(db, 'draft', this.lastIssuedKey);
      const row: DraftTable = {
        key: this.lastIssuedKey,
        tenant,
        name,
        type: typeOfFile(name, content),
        revision: 1,
        base_keys: JSON.stringify(baseKeys),
        request,
        created_by: username,
        created_time: now,
        changed_by: username,
        changed_time: now,
        locked_by: null,
        lock_expiry: null,
        content,
      };
      await db.insertInto('draft').values(row).execute();
      await recordAudit(db, principal, 'draft.create', String(row.key), {
        name,
        versionKey: source.versionKey,
      });
      return row;
    });
    return this.whole(draft);
  }

  save(principal: Principal, { key, revision, ...given }: InputOf<'saveDraft'>): Promise<DraftSummary> {
    return this.edit(principal, key, async (db, draft, now) => {
      const name = checkFileName(given.name ?? draft.name);
      const content = sourceOf({ name, content: given.content ?? draft.content });
      const isSame = name === draft.name && content === draft.content;
      // A copy of the save that made this revision, sent because its answer was lost.
      if (isSame && revision === draft.revision - 1 && draft.changed_by === principal.username) return draft;
      checkEditable(draft, principal, revision, now);
      if (isSame) return draft;
      const action = content === draft.content ? 'draft.rename' : 'draft.save';
      const formerName = name === draft.name ? undefined : draft.name;
      await recordAudit(db, principal, action, String(draft.key), {
        name,
        formerName,
        revision: revision + 1,
      });
      return updateDraft(db, draft, {
        name,
        content,
        type: typeOfFile(name, content),
        revision: revision + 1,
        changed_by: principal.username,
        changed_time: Date.now(),
      });
    });
  }

  async remove(principal: Principal, { key, revision }: InputOf<'deleteDraft'>): Promise<void> {
    await this.edit(principal, key, async (db, draft, now) => {
      checkEditable(draft, principal, revision, now);
      await db.deleteFrom('draft').where('key', '=', draft.key).execute();
      await recordAudit(db, principal, 'draft.delete', String(draft.key), { name: draft.name, revision });
      return draft;
    });
  }

  /** The holder renews a lock by taking it again. */
  lock(principal: Principal, { key, durationMs, ...breaking }: InputOf<'lockDraft'>): Promise<DraftSummary> {
    return this.edit(principal, key, async (db, draft, now) => {
      // An open editor renews every few minutes, which would drown the log.
      if (!(await this.clearWay(db, principal, draft, breaking, now)))
        await recordAudit(db, principal, 'draft.lock', String(draft.key), { name: draft.name });
      const expiry = now + (durationMs ?? VERSION_LIMITS.lockMsDefault);
      return updateDraft(db, draft, { locked_by: principal.username, lock_expiry: expiry });
    });
  }

  async unlock(principal: Principal, { key, ...breaking }: InputOf<'unlockDraft'>): Promise<void> {
    await this.edit(principal, key, async (db, draft, now) => {
      if (await this.clearWay(db, principal, draft, breaking, now))
        await recordAudit(db, principal, 'draft.unlock', String(draft.key), { name: draft.name });
      return updateDraft(db, draft, { locked_by: null, lock_expiry: null });
    });
  }

  /** Refuses another user's lock, or records that it is broken. Says whether the caller holds the lock. */
  private async clearWay(
    db: Db,
    principal: Principal,
    draft: DraftTable,
    { force, reason }: Omit<InputOf<'unlockDraft'>, 'key'>,
    now: number,
  ): Promise<boolean> {
    if (!force) checkUnlocked(draft, principal, now);
    const holder = lockOf(draft, now)?.username;
    if (holder === principal.username) return true;
    if (holder !== undefined)
      await recordAudit(db, principal, 'draft.break-lock', String(draft.key), {
        name: draft.name,
        holder,
        reason,
      });
    return false;
  }

  private edit(
    { tenant }: Principal,
    key: string,
    change: (db: Db, draft: DraftTable, now: number) => Promise<DraftTable>,
  ): Promise<DraftSummary> {
    return transact(this.store, DOUBT, async (db) => {
      const now = this.clock.now();
      return describeDraft(await change(db, await requireDraft(db, tenant, key), now), now);
    });
  }

  private whole(draft: DraftTable): Draft {
    return { ...describeDraft(draft, this.clock.now()), content: draft.content };
  }

  private async begin(tenant: string, { name: given, content, versionKey }: DraftSource): Promise<Beginning> {
    const { reads } = this.store;
    if (versionKey !== undefined) {
      const row = await requireRow(reads, tenant, versionKey);
      const file = await findFile(reads, row);
      const origin = (row.variant_of !== null && (await findRow(reads, row.variant_of))) || row;
      const mates = (await findFileMates(reads, origin)).map(({ key }) => key);
      const name = checkFileName(given ?? file.resource_name);
      return {
        name,
        content: sourceOf({ name, content: content ?? file.source }),
        baseKeys: [...new Set([origin.key, ...mates])],
      };
    }
    const name = checkFileName(given ?? '');
    if (content === undefined) return { name, content: emptyModel(typeOfFile(name, ''), name), baseKeys: [] };
    // A file is taken to follow from the newest versions of what it holds, as a deployment of it would.
    const held = await compileIfAble({ name, content });
    const bases = [];
    for (const one of held) bases.push(await findNewest(reads, { ...one.content, tenant }));
    return { name, content: sourceOf({ name, content }), baseKeys: bases.flatMap((base) => base?.key ?? []) };
  }
}
