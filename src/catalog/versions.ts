// The catalog's queries.
import type { Kysely } from 'kysely';
import type { Process } from '../model/index.js';
import type { Tables } from '../store/index.js';
import type { CompiledProcess } from './compile-resources.js';

/** Leaves room for a deployment's keys without running ahead of the clock, and stays safe until 2255. */
const KEYS_PER_MS = 1000;

export interface SavedVersion {
  readonly key: number;
  readonly version: number;
  readonly resourceName: string;
  readonly process: Process;
}

export interface SavedDeployment {
  readonly key: number;
  readonly versions: readonly SavedVersion[];
}

/** Keys follow the clock, so a store restored from a backup does not repeat those that it lost. */
async function firstFreeKey(db: Kysely<Tables>, lastIssued: number): Promise<number> {
  const newest = await db.selectFrom('definition').select('key').orderBy('key', 'desc').limit(1).execute();
  return Math.max(Date.now() * KEYS_PER_MS, lastIssued + 1, (newest[0]?.key ?? 0) + 1);
}

/** Call inside a transaction. Content equal to the latest version gives that version again. */
export async function saveDeployment(
  db: Kysely<Tables>,
  tenant: string,
  processes: readonly CompiledProcess[],
  lastIssuedKey: number,
): Promise<SavedDeployment> {
  const deploymentKey = await firstFreeKey(db, lastIssuedKey);
  const versions: SavedVersion[] = [];
  for (const { process, resourceName, source, checksum } of processes) {
    const latest = await db
      .selectFrom('definition')
      .select(['key', 'version', 'checksum', 'resource_name'])
      .where('tenant', '=', tenant)
      .where('process_id', '=', process.id)
      .orderBy('version', 'desc')
      .limit(1)
      .executeTakeFirst();
    if (latest?.checksum === checksum) {
      versions.push({
        key: latest.key,
        version: latest.version,
        resourceName: latest.resource_name,
        process,
      });
      continue;
    }
    const key = deploymentKey + 1 + versions.length;
    const version = (latest?.version ?? 0) + 1;
    await db
      .insertInto('definition')
      .values({
        key,
        tenant,
        process_id: process.id,
        version,
        name: process.name ?? null,
        version_tag: process.versionTag ?? null,
        deployment_key: deploymentKey,
        deploy_time: Date.now(),
        resource_name: resourceName,
        checksum,
        source,
      })
      .execute();
    versions.push({ key, version, resourceName, process });
  }
  return { key: deploymentKey, versions };
}

export async function findLatestKeys(db: Kysely<Tables>): Promise<number[]> {
  // Of two versions of a process, the later has the larger key.
  const rows = await db
    .selectFrom('definition')
    .select(({ fn }) => fn.max('key').as('key'))
    .groupBy(['tenant', 'process_id'])
    .execute();
  return rows.map(({ key }) => key);
}

export async function findVersionKey(
  db: Kysely<Tables>,
  tenant: string,
  processId: string,
  version: number,
): Promise<number | undefined> {
  const row = await db
    .selectFrom('definition')
    .select('key')
    .where('tenant', '=', tenant)
    .where('process_id', '=', processId)
    .where('version', '=', version)
    .executeTakeFirst();
  return row?.key;
}
