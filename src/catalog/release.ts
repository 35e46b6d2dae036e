// Releasing and recalling. Call these inside a transaction.
import { type Finding, type Principal, storableText, TidemillError } from '../protocol/index.js';
import { type DefinitionTable, recordAudit } from '../store/index.js';
import { NOUNS } from './compile-resources.js';
import { boundKeysOf, type Db, findFileMates, findRows, nameVersion } from './definition-rows.js';
import { findingsColumns, isError, type Reports } from './findings.js';
import { NEVER_RELEASED } from './save-versions.js';

const OBSTACLES_SHOWN_MAX = 10;

const nameOf = ({ kind, id, version }: DefinitionTable): string =>
  `version ${version} of the ${NOUNS[kind]} '${id}'`;

function refuseDeleted(row: DefinitionTable, deed: string): void {
  if (row.deleted_time !== null)
    throw new TidemillError('INVALID_STATE', `Nobody can ${deed} ${nameOf(row)}: it is deleted`);
}

/** What changes state with a version: all of a DMN file, and the processes of a file until they are first released. */
async function unitOf(db: Db, row: DefinitionTable): Promise<DefinitionTable[]> {
  if (row.kind === 'process' && row.state !== 'saved') return [row];
  return (await findFileMates(db, row)).filter(
    (mate) => mate.state === row.state && mate.deleted_time === null,
  );
}

/** What only an override gets past. */
async function obstaclesTo(db: Db, rows: readonly DefinitionTable[], reports: Reports): Promise<string[]> {
  const obstacles = new Set<string>();
  for (const row of rows.filter(({ kind }) => kind === 'process')) {
    const report = reports.get(row.checksum);
    if (!report) obstacles.add(`${row.resource_name}: the check itself failed`);
    const findings = JSON.parse(findingsColumns(row, report).findings) as Finding[];
    for (const { code, elementId, message } of findings.filter(isError))
      obstacles.add(
        `${row.resource_name}: ${elementId ? `element '${elementId}': ` : ''}${message} (${code})`,
      );
    for (const bound of await findRows(db, boundKeysOf(row))) {
      const isUsable =
        bound.deleted_time === null &&
        (bound.state === 'released' || rows.some(({ key }) => key === bound.key));
      const state = bound.deleted_time === null ? bound.state : 'deleted';
      if (!isUsable)
        obstacles.add(`${row.resource_name}: it is bound to ${nameOf(bound)}, which is ${state}`);
    }
  }
  return [...obstacles];
}

/** Gives the keys of the version and of what went with it. One that is released already is left as it is. */
export async function release(
  db: Db,
  principal: Principal,
  row: DefinitionTable,
  reports: Reports,
  override: string | undefined,
): Promise<number[]> {
  refuseDeleted(row, 'release');
  const rows = await unitOf(db, row);
  const keys = rows.map(({ key }) => key);
  if (row.state === 'released') return keys;
  const obstacles = await obstaclesTo(db, rows, reports);
  const shown = obstacles.slice(0, OBSTACLES_SHOWN_MAX);
  if (obstacles.length > shown.length) shown.push(`and ${obstacles.length - shown.length} more`);
  if (obstacles.length > 0 && override === undefined) {
    const advice =
      'It is not released, because its check has errors. Correct them, or give an override with a reason';
    throw new TidemillError('INVALID_STATE', [advice, ...shown].join('\n'));
  }
  const reason = obstacles.length > 0 ? storableText(override ?? '') : null;
  for (const one of rows) {
    const report = reports.get(one.checksum);
    await db
      .updateTable('definition')
      .set({
        ...NEVER_RELEASED,
        ...(report && findingsColumns(one, report)),
        state: 'released',
        released_by: principal.username,
        released_time: Date.now(),
        override_reason: reason,
      })
      .where('key', '=', one.key)
      .execute();
    const overridden = reason !== null && { override: reason, errors: shown };
    await recordAudit(db, principal, 'version.release', String(one.key), {
      ...nameVersion(one),
      ...overridden,
    });
  }
  return keys;
}

/** Gives the keys of the version and of what went with it. One that is recalled already is left as it is. */
export async function recall(
  db: Db,
  principal: Principal,
  row: DefinitionTable,
  reason: string | undefined,
): Promise<number[]> {
  refuseDeleted(row, 'recall');
  if (row.state === 'saved')
    throw new TidemillError('INVALID_STATE', `Nobody can recall ${nameOf(row)}: it was never released`);
  const rows = await unitOf(db, row);
  for (const one of row.state === 'released' ? rows : []) {
    await db
      .updateTable('definition')
      .set({
        state: 'recalled',
        recalled_by: principal.username,
        recalled_time: Date.now(),
        recall_reason: reason ? storableText(reason) : null,
      })
      .where('key', '=', one.key)
      .execute();
    await recordAudit(db, principal, 'version.recall', String(one.key), { ...nameVersion(one), reason });
  }
  return rows.map(({ key }) => key);
}
