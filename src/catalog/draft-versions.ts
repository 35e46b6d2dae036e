// What stands between a draft and a version, other than its check. Call these inside the transaction that saves it.
import { TidemillError } from '../protocol/index.js';
import type { DefinitionTable } from '../store/index.js';
import { bind, type Candidate, describeUnbound, fits, NOUNS } from './compile-resources.js';
import { boundKeysOf, type Db, findLatest, findNewest, findRows } from './definition-rows.js';
import { stampOf } from './draft-rows.js';

/**
 * A draft is one file, so what it binds by deployment is pinned to the latest version. Where an expression
 * gives the id, the choice is among those that its base had.
 */
export async function bindDraft(
  db: Db,
  tenant: string,
  candidates: readonly Candidate[],
  bases: readonly DefinitionTable[],
): Promise<void> {
  const formerlyBound = (await findRows(db, bases.flatMap(boundKeysOf))).filter(
    ({ kind, id }) => !candidates.some(({ content }) => content.kind === kind && content.id === id),
  );
  const problems: string[] = [];
  for (const candidate of candidates) {
    const { content, pinnedKeys, resourceName } = candidate;
    if (content.kind !== 'process') continue;
    for (const binding of bind(candidate, candidates)) {
      const latest = await findLatest(db, { tenant, kind: binding.kind, id: binding.id ?? '' });
      if (latest) pinnedKeys.add(latest.key);
      else problems.push(describeUnbound(resourceName, binding, 'be released first'));
    }
    const open = content.process.deploymentBindings.filter(({ id }) => id === undefined);
    for (const former of formerlyBound) {
      const latest = open.some((binding) => fits(binding, former)) && (await findLatest(db, former));
      if (latest) pinnedKeys.add(latest.key);
    }
  }
  if (problems.length > 0) throw new TidemillError('INVALID_ARGUMENT', problems.join('\n'));
}

/** The versions whose changes the draft would undo without having seen them. */
export async function findRivals(
  db: Db,
  tenant: string,
  candidates: readonly Candidate[],
  bases: readonly DefinitionTable[],
): Promise<DefinitionTable[]> {
  const rivals: DefinitionTable[] = [];
  for (const { content, checksum } of candidates) {
    const newest = await findNewest(db, { ...content, tenant });
    if (!newest || newest.checksum === checksum) continue;
    const hasSeen = (base: DefinitionTable): boolean =>
      base.checksum === newest.checksum ||
      (base.kind === newest.kind && base.id === newest.id && base.key >= newest.key);
    if (!bases.some(hasSeen)) rivals.push(newest);
  }
  return rivals;
}

export function supersededError({
  kind,
  id,
  version,
  key,
  saved_by,
  deploy_time,
}: DefinitionTable): TidemillError {
  const { username, time } = stampOf(saved_by, deploy_time);
  return new TidemillError(
    'INVALID_STATE',
    `The draft does not come from version ${version} of the ${NOUNS[kind]} '${id}' (${key}), which ${username} made at ${time}. ` +
      'Compare the two, and then say supersede to go ahead',
  );
}
