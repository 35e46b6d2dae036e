// Drafts, versions and their differences as lines for a terminal.
import type {
  DraftSummary,
  Finding,
  ModelComparison,
  ModelPart,
  ModelVersion,
  Stamp,
  Verdict,
} from '../../protocol/index.js';

/** Other users wrote this text, so it must not be able to steer the terminal or pass for a line of its own. */
const plain = (line: string): string => line.replace(/\p{Cc}/gu, ' ');

const stampText = ({ username, time }: Stamp): string => `by ${username} at ${time}`;

export function draftLine({ draftKey, name, revision, changed, lock }: DraftSummary): string {
  const locked = lock ? `, locked by ${lock.username} until ${lock.expiresAt}` : '';
  return plain(`${draftKey}  ${name}  revision ${revision}, changed ${stampText(changed)}${locked}`);
}

export function findingLines({
  verdict,
  findings,
}: {
  verdict: Verdict | null;
  findings: Finding[];
}): string[] {
  const lines = findings.map(({ severity, code, elementId, message }) =>
    plain(`  ${severity} ${code}${elementId === null ? '' : ` at ${elementId}`}: ${message}`),
  );
  return verdict === 'not proven' ? [...lines, '  It is not proven sound.'] : lines;
}

export function versionLine(one: ModelVersion): string {
  const counts = (['error', 'warning'] as const).flatMap((severity) => {
    const { length } = one.findings.filter((finding) => finding.severity === severity);
    return length === 0 ? [] : `${length} ${severity}${length === 1 ? '' : 's'}`;
  });
  const facts = [
    one.state,
    ...(one.isLatest ? ['latest'] : []),
    ...counts,
    ...(one.released?.override ? ['overridden'] : []),
  ];
  const note = one.note === null ? '' : `: ${one.note}`;
  return plain(
    `${one.versionKey}  ${one.kind} ${one.id}@${one.version}  ${facts.join(', ')}  saved ${stampText(one.saved)}${note}`,
  );
}

export function versionText(one: ModelVersion): string {
  const { released, recalled } = one;
  const deeds = [
    released &&
      `  released ${stampText(released)}${released.override ? `, with an override: ${released.override}` : ''}`,
    recalled && `  recalled ${stampText(recalled)}${recalled.reason ? `: ${recalled.reason}` : ''}`,
  ];
  return [versionLine(one), ...deeds.flatMap((line) => (line ? plain(line) : [])), ...findingLines(one)].join(
    '\n',
  );
}

export const versionsText = (versions: readonly ModelVersion[]): string =>
  versions.map(versionText).join('\n');

export function comparisonText({ added, removed, changed, moved }: ModelComparison): string {
  const value = (text: string | null): string => (text === null ? 'nothing' : JSON.stringify(text));
  const line = (verb: string, { type, id, name }: ModelPart): string =>
    `${verb.padEnd(8)}${type} ${id}${name === null ? '' : ` ${value(name)}`}`;
  const lines = [
    ...added.map((part) => line('added', part)),
    ...removed.map((part) => line('removed', part)),
    ...changed.flatMap((part) => [
      line('changed', part),
      ...part.properties.map(
        ({ property, before, after }) => `          ${property}: ${value(before)} -> ${value(after)}`,
      ),
    ]),
    ...moved.map((part) => line('moved', part)),
  ];
  return lines.map(plain).join('\n') || 'No differences';
}
