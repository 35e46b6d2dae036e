// The catalog's queries.
import type { Kysely } from 'kysely';
import { storableText } from '../protocol/index.js';
import type { DefinitionKind, DefinitionTable, Tables } from '../store/index.js';
import type { Draft } from './compile-resources.js';

/** Leaves room for a deployment's keys without running ahead of the clock, and stays safe until 2255. */
const KEYS_PER_MS = 1000;

export interface SavedDeployment {
  readonly key: number;
  readonly rows: ReadonlyMap<Draft, DefinitionTable>;
}

type Db = Kysely<Tables>;
type Name = Pick<DefinitionTable, 'tenant' | 'kind' | 'id'>;

export const boundKeysOf = (row: DefinitionTable): number[] => JSON.parse(row.bound_keys) as number[];

/** Keys follow the clock, so a store restored from a backup does not repeat those that it lost. */
async function firstFreeKey(db: Db, lastIssued: number): Promise<number> {
  const newest = await db.selectFrom('definition').select('key').orderBy('key', 'desc').limit(1).execute();
  return Math.max(Date.now() * KEYS_PER_MS, lastIssued + 1, (newest[0]?.key ?? 0) + 1);
}

/** The given version, or else the highest, deleted or not. */
export function findVersion(
  db: Db,
  { tenant, kind, id }: Name,
  version?: number,
): Promise<DefinitionTable | undefined> {
  const query = db
    .selectFrom('definition')
    .selectAll()
    .where('tenant', '=', tenant)
    .where('kind', '=', kind)
    .where('id', '=', id);
  return (version === undefined ? query : query.where('version', '=', version))
    .orderBy('version', 'desc')
    .limit(1)
    .executeTakeFirst();
}

/** The drafts that equal their latest version, as does everything that they are tied to. */
function unchangedOf(
  drafts: readonly Draft[],
  latest: ReadonlyMap<Draft, DefinitionTable | undefined>,
): Set<Draft> {
  const unchanged = new Set(
    drafts.filter(
      (draft) => latest.get(draft)?.checksum === draft.checksum && latest.get(draft)?.deleted_time === null,
    ),
  );
  const keyOf = (draft: Draft): number | undefined =>
    unchanged.has(draft) ? latest.get(draft)?.key : undefined;
  const holds = (draft: Draft): boolean => {
    const row = latest.get(draft) as DefinitionTable;
    const keys = boundKeysOf(row);
    if (draft.parent) return keyOf(draft.parent) === row.parent_key;
    if (draft.content.kind === 'requirements')
      return drafts.every((other) => other.parent !== draft || unchanged.has(other));
    return (
      keys.length === draft.bound.size && [...draft.bound].every((other) => keys.includes(keyOf(other) ?? -1))
    );
  };
  for (let sizeBefore = -1; sizeBefore !== unchanged.size;) {
    sizeBefore = unchanged.size;
    for (const draft of unchanged) if (!holds(draft)) unchanged.delete(draft);
  }
  return unchanged;
}

/** Call inside a transaction. Content equal to the latest version gives that version again. */
export async function saveDeployment(
  db: Db,
  tenant: string,
  drafts: readonly Draft[],
  lastIssuedKey: number,
): Promise<SavedDeployment> {
  const deploymentKey = await firstFreeKey(db, lastIssuedKey);
  const latest = new Map<Draft, DefinitionTable | undefined>();
  for (const draft of drafts) latest.set(draft, await findVersion(db, { ...draft.content, tenant }));
  const unchanged = unchangedOf(drafts, latest);
  const keys = new Map(
    drafts.map((draft, index) => [
      draft,
      unchanged.has(draft) ? latest.get(draft)?.key : deploymentKey + 1 + index,
    ]),
  );
  const rows = new Map<Draft, DefinitionTable>();
  for (const draft of drafts) {
    const { content, parent, bound } = draft;
    const previous = latest.get(draft);
    if (previous && unchanged.has(draft)) {
      rows.set(draft, previous);
      continue;
    }
    const startForm = content.kind === 'process' ? content.process.root.start?.form : undefined;
    const row: DefinitionTable = {
      key: keys.get(draft) as number,
      tenant,
      kind: content.kind,
      id: content.id,
      version: (previous?.version ?? 0) + 1,
      name: content.name === undefined ? null : storableText(content.name),
      version_tag: content.versionTag ?? null,
      deployment_key: deploymentKey,
      deploy_time: Date.now(),
      deleted_time: null,
      has_start_form: Number(startForm !== undefined && startForm.kind !== 'external'),
      parent_key: (parent && keys.get(parent)) ?? null,
      bound_keys: JSON.stringify([...bound].map((other) => keys.get(other))),
      resource_name: draft.resourceName,
      checksum: draft.checksum,
      source: parent ? '' : draft.source,
    };
    await db.insertInto('definition').values(row).execute();
    rows.set(draft, row);
  }
  return { key: deploymentKey, rows };
}

/** `current` has the newest version for each tag and for none, oldest first. */
export async function findStanding(db: Db): Promise<{ current: number[]; deleted: number[] }> {
  const current = await db
    .selectFrom('definition')
    .select(({ fn }) => fn.max('key').as('key'))
    .where('deleted_time', 'is', null)
    .where('kind', '<>', 'requirements')
    .groupBy(['tenant', 'kind', 'id', 'version_tag'])
    .execute();
  const deleted = await db
    .selectFrom('definition')
    .select('key')
    .where('deleted_time', 'is not', null)
    .execute();
  return {
    current: current.map(({ key }) => key).sort((a, b) => a - b),
    deleted: deleted.map(({ key }) => key),
  };
}

export function findRow(db: Db, key: number): Promise<DefinitionTable | undefined> {
  return db.selectFrom('definition').selectAll().where('key', '=', key).executeTakeFirst();
}

export function findChildren(db: Db, key: number): Promise<DefinitionTable[]> {
  return db.selectFrom('definition').selectAll().where('parent_key', '=', key).execute();
}

/** Call inside a transaction. Gives the kind of what has the key, unless that is another tenant's or gone. */
export async function markDeleted(db: Db, tenant: string, key: number): Promise<DefinitionKind | undefined> {
  const row = await findRow(db, key);
  if (row?.tenant !== tenant || row.deleted_time !== null) return undefined;
  if (row.kind === 'decision') return row.kind;
  await db
    .updateTable('definition')
    .set({ deleted_time: Date.now() })
    .where((row) => row.or([row('key', '=', key), row('parent_key', '=', key)]))
    .execute();
  return row.kind;
}
