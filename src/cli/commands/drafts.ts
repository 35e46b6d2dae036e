import { writeFile } from 'node:fs/promises';
import type { LockOptions, ReleaseOptions, SaveVersionOptions } from '../../protocol/index.js';
import { ask, type AskFlags } from '../ask.js';
import { type ExitStatus, fileProblem, UsageError } from '../failure.js';
import { readResource } from './deploy.js';
import { draftLine, findingLines, versionsText } from './version-text.js';
import { versionKeyOf } from './versions.js';

export interface DraftFlags extends AskFlags, LockOptions, SaveVersionOptions, ReleaseOptions {
  name?: string;
  from?: string;
  output?: string;
  revision: number;
  /** In milliseconds. */
  for?: number;
}

export async function list(flags: DraftFlags): Promise<ExitStatus> {
  await ask(
    flags,
    (mill) => mill.getDrafts(),
    (drafts) => drafts.map(draftLine).join('\n') || 'No drafts',
  );
  return 0;
}

export async function create(flags: DraftFlags, path?: string): Promise<ExitStatus> {
  const { from } = flags;
  const file = path === undefined ? undefined : await readResource(path);
  const name = flags.name ?? file?.name;
  if ((name ?? from) === undefined) throw new UsageError('Give a file, --from with a version, or --name');
  await ask(
    flags,
    async (mill) =>
      mill.createDraft({
        name,
        content: file?.content,
        versionKey: from === undefined ? undefined : await versionKeyOf(mill, from),
      }),
    draftLine,
  );
  return 0;
}

export async function show(flags: DraftFlags, key: string): Promise<ExitStatus> {
  const { output } = flags;
  await ask(
    flags,
    async (mill) => {
      const draft = await mill.getDraft(key);
      if (output === undefined) return draft;
      await writeFile(output, draft.content).catch((error: unknown) => {
        throw new UsageError(`Cannot write ${output}: ${fileProblem(error)}`);
      });
      return draft;
    },
    draftLine,
  );
  return 0;
}

export async function save(flags: DraftFlags, draftKey: string, path: string): Promise<ExitStatus> {
  const { content } = await readResource(path);
  await ask(flags, (mill) => mill.saveDraft({ draftKey, revision: flags.revision }, content), draftLine);
  return 0;
}

export async function rename(flags: DraftFlags, draftKey: string, name: string): Promise<ExitStatus> {
  await ask(flags, (mill) => mill.renameDraft({ draftKey, revision: flags.revision }, name), draftLine);
  return 0;
}

export async function remove(flags: DraftFlags, draftKey: string): Promise<ExitStatus> {
  await ask(
    flags,
    (mill) => mill.deleteDraft({ draftKey, revision: flags.revision }),
    () => `Deleted the draft ${draftKey}`,
  );
  return 0;
}

export async function lock(flags: DraftFlags, key: string): Promise<ExitStatus> {
  const { force, reason, for: durationMs } = flags;
  await ask(flags, (mill) => mill.lockDraft(key, { force, reason, durationMs }), draftLine);
  return 0;
}

export async function unlock(flags: DraftFlags, key: string): Promise<ExitStatus> {
  const { force, reason } = flags;
  await ask(
    flags,
    (mill) => mill.unlockDraft(key, { force, reason }),
    () => `Unlocked the draft ${key}`,
  );
  return 0;
}

export async function check(flags: DraftFlags, key: string): Promise<ExitStatus> {
  const { problems } = await ask(
    flags,
    (mill) => mill.checkDraft(key),
    ({ verdict, problems: findings }) =>
      [`The draft is ${verdict}`, ...findingLines({ verdict: null, findings })].join('\n'),
  );
  return problems.some(({ severity }) => severity === 'error') ? 1 : 0;
}

export async function version(flags: DraftFlags, draftKey: string): Promise<ExitStatus> {
  const { revision, note, supersede } = flags;
  await ask(flags, (mill) => mill.saveVersion({ draftKey, revision }, { note, supersede }), versionsText);
  return 0;
}

export async function release(flags: DraftFlags, draftKey: string): Promise<ExitStatus> {
  const { revision, note, supersede, override } = flags;
  await ask(
    flags,
    (mill) => mill.releaseDraft({ draftKey, revision }, { note, supersede, override }),
    versionsText,
  );
  return 0;
}
