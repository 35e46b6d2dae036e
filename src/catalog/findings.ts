// What a version keeps of a check.
import type { CheckReport, Finding, Verdict } from '../protocol/index.js';
import type { DefinitionTable } from '../store/index.js';
import { VERSION_LIMITS } from './limits.js';

/** By the checksum of the file. One whose check failed has none. */
export type Reports = ReadonlyMap<string, CheckReport>;

export const isError = ({ severity }: Finding): boolean => severity === 'error';

/** A report's own verdict is about the whole file, which may have other processes. */
function verdictOf(findings: readonly Finding[] | undefined): Verdict {
  if (findings?.some(isError)) return 'unsound';
  return !findings || findings.some(({ code }) => code === 'not-proven' || code === 'truncated')
    ? 'not proven'
    : 'sound';
}

export function findingsColumns(
  { kind, id }: Pick<DefinitionTable, 'kind' | 'id'>,
  report: CheckReport | undefined,
): Pick<DefinitionTable, 'verdict' | 'findings'> {
  if (kind !== 'process') return { verdict: null, findings: '[]' };
  // A report has its errors first.
  const own = report?.problems.filter(({ processId }) => (processId ?? id) === id);
  return {
    verdict: verdictOf(own),
    findings: JSON.stringify(own?.slice(0, VERSION_LIMITS.findingsKeptMax) ?? []),
  };
}
