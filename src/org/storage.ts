// Reads a chart from its tables, and writes a draft to them.
import type { Principal } from '../protocol/index.js';
import { type OrgRecordTable, recordAudit, type Store, type WorkHistoryTable } from '../store/index.js';
import { Chart } from './chart.js';
import type { Draft } from './draft.js';
import { emptyMaps, type Named, RECORD_TYPES } from './records.js';
import { inSlices } from './slices.js';
import { affectedUsers, workEventsOf } from './work-history.js';

const ROWS_PER_READ = 5000;
const ROWS_PER_WRITE = 1000;

export interface Audit {
  readonly action: string;
  readonly subject: string;
  readonly details: object;
}

export async function readRevisions(store: Store, tenant?: string): Promise<Map<string, number>> {
  const query = store.reads.selectFrom('org_revision').selectAll();
  const rows = await (tenant === undefined ? query : query.where('tenant', '=', tenant)).execute();
  return new Map(rows.map((row) => [row.tenant, row.revision]));
}

export async function readRevision(store: Store, tenant: string): Promise<number> {
  return (await readRevisions(store, tenant)).get(tenant) ?? 0;
}

/** `revision` was read just before. If it has moved by the end, the pages may not fit together and are read again. */
export async function readChart(store: Store, tenant: string, revision: number): Promise<Chart> {
  const records = emptyMaps();
  for (const type of RECORD_TYPES) {
    const ofType: Map<string, Named> = records[type];
    for (let after: string | undefined = ''; after !== undefined;) {
      const rows: Pick<OrgRecordTable, 'id' | 'body'>[] = await store.reads
        .selectFrom('org_record')
        .select(['id', 'body'])
        .where('tenant', '=', tenant)
        .where('type', '=', type)
        .where('id', '>', after)
        .orderBy('id')
        .limit(ROWS_PER_READ)
        .execute();
      for (const { id, body } of rows) ofType.set(id, JSON.parse(body) as Named);
      after = rows[ROWS_PER_READ - 1]?.id;
    }
  }
  const latest = await readRevision(store, tenant);
  return latest === revision ? new Chart(revision, records) : readChart(store, tenant, latest);
}

/** False, with nothing written, if the draft's chart is no longer the stored one. */
export async function writeDraft(
  store: Store,
  by: Principal,
  draft: Draft,
  audits: readonly Audit[],
): Promise<boolean> {
  const { tenant } = by;
  const revision = draft.base.revision + 1;
  // Made before the transaction, which on SQLite holds up every other write.
  const records: OrgRecordTable[] = [];
  await inSlices(draft.allChanges(), ({ type, after }) => {
    records.push({ tenant, type, id: after.id, body: JSON.stringify(after) });
  });
  const history: WorkHistoryTable[] = [];
  await inSlices(affectedUsers(draft), (change) => {
    const events = workEventsOf(draft, change, by.username);
    if (events.length > 0)
      history.push({ tenant, username: change.after.id, revision, events: JSON.stringify(events) });
  });
  return store.transaction(async (db) => {
    const { numInsertedOrUpdatedRows } = await db
      .insertInto('org_revision')
      .values({ tenant, revision })
      .onConflict((conflict) =>
        conflict
          .column('tenant')
          .doUpdateSet({ revision })
          .where('org_revision.revision', '=', revision - 1),
      )
      .executeTakeFirstOrThrow();
    if (!numInsertedOrUpdatedRows) return false;
    for (let at = 0; at < records.length; at += ROWS_PER_WRITE) {
      await db
        .insertInto('org_record')
        .values(records.slice(at, at + ROWS_PER_WRITE))
        .onConflict((conflict) =>
          conflict
            .columns(['tenant', 'type', 'id'])
            .doUpdateSet((row) => ({ body: row.ref('excluded.body') })),
        )
        .execute();
    }
    for (let at = 0; at < history.length; at += ROWS_PER_WRITE)
      await db
        .insertInto('work_history')
        .values(history.slice(at, at + ROWS_PER_WRITE))
        .execute();
    for (const { action, subject, details } of audits) await recordAudit(db, by, action, subject, details);
    return true;
  });
}
