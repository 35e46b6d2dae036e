import type {
  CheckReport,
  Draft,
  DraftSource,
  DraftSummary,
  LockOptions,
  ModelComparison,
  ModelReference,
  ModelVersion,
  ReleaseOptions,
  SaveVersionOptions,
  VersionQuery,
} from '../../protocol/index.js';
import { type Caller, commander, readResource } from './caller.js';

/** A draft as it was last read or saved. A change is refused if the draft has moved on since. */
export type DraftRevision = Pick<DraftSummary, 'draftKey' | 'revision'>;

export interface VersionCalls {
  getDrafts(): Promise<DraftSummary[]>;
  /** A string is a path. */
  createDraft(source: string | DraftSource): Promise<Draft>;
  getDraft(key: string): Promise<Draft>;
  /** Gives the new revision, for the next change. */
  saveDraft(draft: DraftRevision, content: string | Uint8Array): Promise<DraftSummary>;
  renameDraft(draft: DraftRevision, name: string): Promise<DraftSummary>;
  deleteDraft(draft: DraftRevision): Promise<void>;
  /** Keeps other users from changing it. Call it again to renew the lock. */
  lockDraft(key: string, options?: LockOptions & { durationMs?: number | undefined }): Promise<DraftSummary>;
  unlockDraft(key: string, options?: LockOptions): Promise<void>;
  checkDraft(key: string): Promise<CheckReport>;
  /** Gives a version for each thing in the file. Nothing can use them until they are released. */
  saveVersion(draft: DraftRevision, options?: SaveVersionOptions): Promise<ModelVersion[]>;
  /** Saves it as a version and releases that, or does neither. */
  releaseDraft(draft: DraftRevision, options?: SaveVersionOptions & ReleaseOptions): Promise<ModelVersion[]>;

  /** Newest first. */
  getVersions(query?: VersionQuery): Promise<ModelVersion[]>;
  getVersion(key: string): Promise<ModelVersion>;
  getVersionFile(key: string): Promise<{ name: string; content: string }>;
  /** Checks it again with the full bound, and keeps the findings. */
  checkVersion(key: string): Promise<ModelVersion>;
  /** Takes a saved or a recalled version. Gives it with those of its file that went with it. */
  releaseVersion(key: string, options?: ReleaseOptions): Promise<ModelVersion[]>;
  /** It starts nothing new from now on, and its instances go on. */
  recallVersion(key: string, options?: { reason?: string | undefined }): Promise<ModelVersion[]>;
  /** Takes drafts and versions as they are given out. A string is the key of a version. */
  compareModels(from: string | ModelReference, to: string | ModelReference): Promise<ModelComparison>;
}

function referenceOf(model: string | ModelReference): ModelReference {
  if (typeof model === 'string') return { versionKey: model };
  return 'draftKey' in model ? { draftKey: model.draftKey } : { versionKey: model.versionKey };
}

const at = ({ draftKey, revision }: DraftRevision): { key: string; revision: number } => ({
  key: draftKey,
  revision,
});

export function versionCalls(call: Caller): VersionCalls {
  const command = commander(call);
  return {
    getDrafts: () => call('getDrafts', {}),
    async createDraft(source) {
      // A built process has further members.
      const { name, content, versionKey }: DraftSource =
        typeof source === 'string' ? await readResource(source) : source;
      return call('createDraft', { name, content, versionKey });
    },
    getDraft: (key) => call('getDraft', { key }),
    saveDraft: async (draft, content) => call('saveDraft', { ...at(draft), content }),
    renameDraft: async (draft, name) => call('saveDraft', { ...at(draft), name }),
    deleteDraft: async (draft) => command('deleteDraft', at(draft)),
    lockDraft: (key, options) => call('lockDraft', { ...options, key }),
    unlockDraft: (key, options) => command('unlockDraft', { ...options, key }),
    checkDraft: (key) => call('checkDraft', { key }),
    saveVersion: async (draft, options) => call('saveVersion', { ...options, ...at(draft) }),
    releaseDraft: async (draft, options) => call('releaseDraft', { ...options, ...at(draft) }),
    getVersions: (query = {}) => call('getVersions', query),
    getVersion: (key) => call('getVersion', { key }),
    getVersionFile: (key) => call('getVersionFile', { key }),
    checkVersion: (key) => call('checkVersion', { key }),
    releaseVersion: (key, options) => call('releaseVersion', { ...options, key }),
    recallVersion: (key, options) => call('recallVersion', { ...options, key }),
    compareModels: async (from, to) =>
      call('compareModels', { from: referenceOf(from), to: referenceOf(to) }),
  };
}
