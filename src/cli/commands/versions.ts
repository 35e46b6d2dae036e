import type { Mill } from '../../client/index.js';
import type { ModelReference, ReleaseOptions, VersionQuery } from '../../protocol/index.js';
import { ask, type AskFlags } from '../ask.js';
import { type ExitStatus, UsageError } from '../failure.js';
import { comparisonText, versionLine, versionsText, versionText } from './version-text.js';

export interface VersionFlags extends AskFlags, VersionQuery, ReleaseOptions {
  reason?: string;
}

/** Takes a key, or `id@number`. */
export async function versionKeyOf(mill: Mill, text: string): Promise<string> {
  if (/^\d+$/.test(text)) return text;
  const [, id, number] = /^(.+)@(\d{1,9})$/s.exec(text) ?? [];
  if (id === undefined)
    throw new UsageError(`Expected a version's key, or an id and a number such as order@3, not '${text}'`);
  const [found, ...others] = await mill.getVersions({ id, version: Number(number) });
  if (!found) throw new Error(`There is no version ${text}`);
  if (others.length === 0) return found.versionKey;
  throw new UsageError(
    [`${text} could be any of these, so give its key:`, ...[found, ...others].map(versionLine)].join('\n'),
  );
}

async function referenceOf(mill: Mill, text: string): Promise<ModelReference> {
  const draftKey = /^draft:(\d+)$/.exec(text)?.[1];
  return draftKey === undefined ? { versionKey: await versionKeyOf(mill, text) } : { draftKey };
}

export async function list(flags: VersionFlags, id?: string): Promise<ExitStatus> {
  const { kind, before, limit } = flags;
  await ask(
    flags,
    (mill) => mill.getVersions({ id, kind, before, limit }),
    (versions) => versions.map(versionLine).join('\n') || 'No versions',
  );
  return 0;
}

export async function show(flags: VersionFlags, version: string): Promise<ExitStatus> {
  await ask(flags, async (mill) => mill.getVersion(await versionKeyOf(mill, version)), versionText);
  return 0;
}

export async function file(flags: VersionFlags, version: string): Promise<ExitStatus> {
  await ask(
    flags,
    async (mill) => mill.getVersionFile(await versionKeyOf(mill, version)),
    ({ content }) => content.replace(/\n$/, ''),
  );
  return 0;
}

export async function check(flags: VersionFlags, version: string): Promise<ExitStatus> {
  const { findings } = await ask(
    flags,
    async (mill) => mill.checkVersion(await versionKeyOf(mill, version)),
    versionText,
  );
  return findings.some(({ severity }) => severity === 'error') ? 1 : 0;
}

export async function release(flags: VersionFlags, version: string): Promise<ExitStatus> {
  const { override } = flags;
  await ask(
    flags,
    async (mill) => mill.releaseVersion(await versionKeyOf(mill, version), { override }),
    versionsText,
  );
  return 0;
}

export async function recall(flags: VersionFlags, version: string): Promise<ExitStatus> {
  const { reason } = flags;
  await ask(
    flags,
    async (mill) => mill.recallVersion(await versionKeyOf(mill, version), { reason }),
    versionsText,
  );
  return 0;
}

export async function compare(flags: VersionFlags, from: string, to: string): Promise<ExitStatus> {
  await ask(
    flags,
    async (mill) => mill.compareModels(await referenceOf(mill, from), await referenceOf(mill, to)),
    comparisonText,
  );
  return 0;
}
