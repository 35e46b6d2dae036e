// Checks of what is deployed, saved or released, and what a version keeps of them.
import { type CheckReport, type Finding, type Logger, messageOf, type Verdict } from '../protocol/index.js';
import type { DefinitionTable } from '../store/index.js';
import type { Candidate } from './compile-resources.js';
import { type Db, findLatest, type Name } from './definition-rows.js';
import { VERSION_LIMITS } from './limits.js';

/** By the checksum of the file. One whose check failed has none. */
export type Reports = ReadonlyMap<string, CheckReport>;

export type CheckedFile = Pick<Candidate, 'resourceName' | 'source' | 'checksum'>;

export const isError = ({ severity }: Finding): boolean => severity === 'error';

export async function check(files: readonly CheckedFile[]): Promise<Reports> {
  // Loaded only now, so that an engine which deploys nothing new does not pay for it.
  const { checkResources } = await import('../verify/index.js');
  const distinct = [...new Map(files.map((file) => [file.checksum, file])).values()];
  const reports = await checkResources(
    distinct.map(({ resourceName, source }) => ({ name: resourceName, content: source })),
  );
  return new Map(distinct.map(({ checksum }, index) => [checksum, reports[index] as CheckReport]));
}

/** A fault of the verifier must not keep anybody from deploying or saving. */
export function checkOrLog(files: readonly CheckedFile[], logger: Logger): Promise<Reports> {
  return check(files).catch((error: unknown) => {
    logger.warn({ reason: messageOf(error) }, 'A model could not be checked');
    return new Map();
  });
}

/** Checks nothing unless a process has changed, since programs deploy their models at each start. */
export async function checkDeployment(
  db: Db,
  tenant: string,
  candidates: readonly Candidate[],
  logger: Logger,
): Promise<Reports> {
  const processes = candidates.filter(({ content }) => content.kind === 'process');
  for (const { content, checksum } of processes) {
    // If the store is down, the write that follows says so.
    const latest = await findLatest(db, { ...content, tenant }).catch(() => undefined);
    if (latest?.checksum !== checksum) return checkOrLog(processes, logger);
  }
  return new Map();
}

function verdictOf(report: CheckReport | undefined, own: readonly Finding[]): Verdict {
  if (own.some(isError)) return 'unsound';
  // A file that is unsound because of another of its processes proves nothing about this one.
  return report?.verdict === 'sound' ? 'sound' : 'not proven';
}

export function findingsColumns(
  { kind, id }: Omit<Name, 'tenant'>,
  report: CheckReport | undefined,
): Pick<DefinitionTable, 'verdict' | 'findings'> {
  if (kind !== 'process') return { verdict: null, findings: '[]' };
  const own = report?.problems.filter(({ processId }) => (processId ?? id) === id) ?? [];
  const kept = [...own.filter(isError), ...own.filter((finding) => !isError(finding))];
  return {
    verdict: verdictOf(report, own),
    findings: JSON.stringify(kept.slice(0, VERSION_LIMITS.findingsKeptMax)),
  };
}
