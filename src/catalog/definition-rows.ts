// The catalog's queries.
import type { Kysely } from 'kysely';
import { type Principal, TidemillError } from '../protocol/index.js';
import {
  type DefinitionKind,
  type DefinitionState,
  type DefinitionTable,
  recordAudit,
  type Tables,
} from '../store/index.js';

/** Leaves room for a deployment's keys without running ahead of the clock, and stays safe until 2255. */
const KEYS_PER_MS = 1000;

const WITHHELD = ['key', 'tenant', 'kind', 'id', 'version', 'version_tag', 'state', 'deleted_time'] as const;

export type Db = Kysely<Tables>;
export type Name = Pick<DefinitionTable, 'tenant' | 'kind' | 'id'>;
/** A version that nothing new may use: only saved, recalled or deleted. */
export type Withheld = Pick<DefinitionTable, (typeof WITHHELD)[number]>;

export interface Standing {
  /** The newest released version for each tag and for none, oldest first. */
  readonly current: readonly number[];
  /** Oldest first. */
  readonly withheld: readonly Withheld[];
  readonly highestKey: number;
}

export const boundKeysOf = (row: DefinitionTable): number[] => JSON.parse(row.bound_keys) as number[];

/** For the audit log. */
export const nameVersion = ({ key, kind, id, version }: Withheld): object => ({
  key: String(key),
  kind,
  id,
  version,
});

async function highestKeyOf(db: Db, table: 'definition' | 'draft'): Promise<number> {
  return (
    (await db.selectFrom(table).select('key').orderBy('key', 'desc').limit(1).executeTakeFirst())?.key ?? 0
  );
}

/** Keys follow the clock, so a store restored from a backup does not repeat those that it lost. */
export async function firstFreeKey(
  db: Db,
  table: 'definition' | 'draft',
  lastIssued: number,
): Promise<number> {
  return Math.max(Date.now() * KEYS_PER_MS, lastIssued + 1, (await highestKeyOf(db, table)) + 1);
}

/** With a number, that version in any state. With states, the highest in one of them that is not deleted. Else the highest. */
export function findVersion(
  db: Db,
  { tenant, kind, id }: Name,
  which?: number | readonly DefinitionState[],
): Promise<DefinitionTable | undefined> {
  let query = db
    .selectFrom('definition')
    .selectAll()
    .where('tenant', '=', tenant)
    .where('kind', '=', kind)
    .where('id', '=', id)
    .where('variant_of', 'is', null);
  if (typeof which === 'number') query = query.where('version', '=', which);
  else if (which) query = query.where('state', 'in', which).where('deleted_time', 'is', null);
  return query.orderBy('version', 'desc').limit(1).executeTakeFirst();
}

export const findLatest = (db: Db, name: Name): Promise<DefinitionTable | undefined> =>
  findVersion(db, name, ['released']);

/** The latest version, or a saved one above it. */
export const findNewest = (db: Db, name: Name): Promise<DefinitionTable | undefined> =>
  findVersion(db, name, ['saved', 'released']);

export async function findStanding(db: Db): Promise<Standing> {
  const current = await db
    .selectFrom('definition')
    .select(({ fn }) => fn.max('key').as('key'))
    .where('state', '=', 'released')
    .where('deleted_time', 'is', null)
    .where('kind', '<>', 'requirements')
    .groupBy(['tenant', 'kind', 'id', 'version_tag'])
    .execute();
  const withheld = await db
    .selectFrom('definition')
    .select(WITHHELD)
    .where((row) => row.or([row('deleted_time', 'is not', null), row('state', 'in', ['saved', 'recalled'])]))
    .orderBy('key')
    .execute();
  return {
    current: current.map(({ key }) => key).sort((a, b) => a - b),
    withheld,
    highestKey: await highestKeyOf(db, 'definition'),
  };
}

export function findRow(db: Db, key: number): Promise<DefinitionTable | undefined> {
  return db.selectFrom('definition').selectAll().where('key', '=', key).executeTakeFirst();
}

export async function findRows(db: Db, keys: readonly number[]): Promise<DefinitionTable[]> {
  if (keys.length === 0) return [];
  return db.selectFrom('definition').selectAll().where('key', 'in', keys).orderBy('key').execute();
}

export const noSuchVersion = (key: string): TidemillError =>
  new TidemillError('NOT_FOUND', `There is no version with the key ${key}`);

/** A version or a variant of this tenant. */
export async function requireRow(db: Db, tenant: string, key: string): Promise<DefinitionTable> {
  const row = Number.isSafeInteger(Number(key)) ? await findRow(db, Number(key)) : undefined;
  if (row?.tenant !== tenant) throw noSuchVersion(key);
  return row;
}

export function findChildren(db: Db, key: number): Promise<DefinitionTable[]> {
  return db.selectFrom('definition').selectAll().where('parent_key', '=', key).orderBy('key').execute();
}

/** The row that has the text: its own, or for a decision its file's. */
export async function findFile(db: Db, row: DefinitionTable): Promise<DefinitionTable> {
  return row.parent_key === null ? row : ((await findRow(db, row.parent_key)) as DefinitionTable);
}

/** A version and the others that came out of the same file at the same time. */
export function findFileMates(db: Db, row: DefinitionTable): Promise<DefinitionTable[]> {
  return db
    .selectFrom('definition')
    .selectAll()
    .where('key', '>', row.deployment_key)
    .where('deployment_key', '=', row.deployment_key)
    .where('checksum', '=', row.checksum)
    .where('variant_of', 'is', null)
    .orderBy('key')
    .execute();
}

/** Call inside a transaction. Gives the kind of what has the key, unless that is another tenant's or gone. */
export async function markDeleted(
  db: Db,
  principal: Principal,
  key: number,
): Promise<DefinitionKind | undefined> {
  const row = await findRow(db, key);
  if (row?.tenant !== principal.tenant || row.deleted_time !== null || row.state === 'variant')
    return undefined;
  if (row.kind === 'decision') return row.kind;
  await db
    .updateTable('definition')
    .set({ deleted_time: Date.now() })
    .where((row) => row.or([row('key', '=', key), row('parent_key', '=', key)]))
    .execute();
  await recordAudit(db, principal, 'version.delete', String(key), nameVersion(row));
  return row.kind;
}
