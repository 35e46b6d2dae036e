// The second half of a deployment, or of saving a draft: from candidates to rows.
import { type Principal, storableText } from '../protocol/index.js';
import type { DefinitionTable } from '../store/index.js';
import type { Candidate } from './compile-resources.js';
import type { Content } from './contents.js';
import { boundKeysOf, type Db, findLatest, findNewest, findVersion } from './definition-rows.js';
import { findingsColumns, type Reports } from './findings.js';

export interface Saving {
  /** The deployment's key. One key after it for each candidate must be free. */
  readonly key: number;
  readonly state: 'saved' | 'released';
  readonly reports: Reports;
  readonly note?: string | undefined;
}

export interface Saved {
  readonly rows: ReadonlyMap<Candidate, DefinitionTable>;
  /** Those of the rows that are new. */
  readonly added: readonly DefinitionTable[];
}

export const NEVER_RELEASED = {
  released_by: null,
  released_time: null,
  override_reason: null,
  recalled_by: null,
  recalled_time: null,
  recall_reason: null,
  deleted_time: null,
} as const;

export function hasStartForm(content: Content): number {
  const form = content.kind === 'process' ? content.process.root.start?.form : undefined;
  return Number(form !== undefined && form.kind !== 'external');
}

/** The candidates that equal their previous version, as does everything that they are tied to. */
function unchangedOf(
  candidates: readonly Candidate[],
  previous: ReadonlyMap<Candidate, DefinitionTable | undefined>,
): Set<Candidate> {
  const unchanged = new Set(candidates.filter((one) => previous.get(one)?.checksum === one.checksum));
  const keyOf = (candidate: Candidate): number | undefined =>
    unchanged.has(candidate) ? previous.get(candidate)?.key : undefined;
  const holds = (candidate: Candidate): boolean => {
    const row = previous.get(candidate) as DefinitionTable;
    if (candidate.parent) return keyOf(candidate.parent) === row.parent_key;
    if (candidate.content.kind === 'requirements')
      return candidates.every((other) => other.parent !== candidate || unchanged.has(other));
    const keys = boundKeysOf(row);
    const wanted = [...[...candidate.bound].map(keyOf), ...candidate.pinnedKeys];
    return keys.length === wanted.length && wanted.every((key) => keys.includes(key ?? -1));
  };
  for (let sizeBefore = -1; sizeBefore !== unchanged.size;) {
    sizeBefore = unchanged.size;
    for (const candidate of unchanged) if (!holds(candidate)) unchanged.delete(candidate);
  }
  return unchanged;
}

/**
 * Call inside a transaction. Content equal to the latest version gives that version again. A deployment
 * overlooks saved versions in this, as Camunda's clients know nothing of them.
 */
export async function saveVersions(
  db: Db,
  { tenant, username }: Principal,
  candidates: readonly Candidate[],
  { key: deploymentKey, state, reports, note }: Saving,
): Promise<Saved> {
  const findPrevious = state === 'released' ? findLatest : findNewest;
  const previous = new Map<Candidate, DefinitionTable | undefined>();
  for (const one of candidates) previous.set(one, await findPrevious(db, { ...one.content, tenant }));
  const unchanged = unchangedOf(candidates, previous);
  // What is saved together is released together, so it cannot be part old and part new.
  if (state === 'saved' && unchanged.size < candidates.length) unchanged.clear();
  const keys = new Map(
    candidates.map((one, index) => [
      one,
      unchanged.has(one) ? previous.get(one)?.key : deploymentKey + 1 + index,
    ]),
  );
  const rows = new Map<Candidate, DefinitionTable>();
  const added: DefinitionTable[] = [];
  const now = Date.now();
  for (const candidate of candidates) {
    const { content, parent, bound, pinnedKeys } = candidate;
    const before = previous.get(candidate);
    if (before && unchanged.has(candidate)) {
      rows.set(candidate, before);
      continue;
    }
    const highest = await findVersion(db, { ...content, tenant });
    const report = reports.get(candidate.checksum);
    // The same text gets a new version when only what it is bound to has changed, and is not checked again.
    const checked =
      !report && before?.checksum === candidate.checksum ? before : findingsColumns(content, report);
    const row: DefinitionTable = {
      ...NEVER_RELEASED,
      ...(state === 'released' && { released_by: username, released_time: now }),
      key: keys.get(candidate) as number,
      tenant,
      kind: content.kind,
      id: content.id,
      version: (highest?.version ?? 0) + 1,
      name: content.name === undefined ? null : storableText(content.name),
      version_tag: content.versionTag ?? null,
      state,
      variant_of: null,
      deployment_key: deploymentKey,
      deploy_time: now,
      has_start_form: hasStartForm(content),
      parent_key: (parent && keys.get(parent)) ?? null,
      bound_keys: JSON.stringify([...[...bound].map((other) => keys.get(other)), ...pinnedKeys]),
      resource_name: candidate.resourceName,
      checksum: candidate.checksum,
      note: note ? storableText(note) : null,
      saved_by: username,
      verdict: checked.verdict,
      findings: checked.findings,
      source: parent ? '' : candidate.source,
    };
    await db.insertInto('definition').values(row).execute();
    rows.set(candidate, row);
    added.push(row);
  }
  return { rows, added };
}
