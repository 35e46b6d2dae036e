// What a file would deploy, for the checks that must come before it does.
import { createHash } from 'node:crypto';
import { compileBpmn, kindOf, type Process, readForm, sourceOf } from '../../model/index.js';
import type { ModelKind, Principal, Resource } from '../../protocol/index.js';
import type { Services } from './operation.js';

export interface ModelInFile {
  readonly kind: ModelKind;
  readonly id: string;
  readonly process?: Process;
}

/** Throws for a file that could not be deployed either. */
export async function modelsIn(file: Resource): Promise<ModelInFile[]> {
  const source = sourceOf(file);
  const kind = kindOf(file.name, source);
  if (kind === 'form') return [{ kind, id: readForm(file.name, source).id }];
  if (kind === 'process')
    return (await compileBpmn(file.name, source)).map((process) => ({ kind, id: process.id, process }));
  const { id, decisions } = await (await import('../../dmn/index.js')).compileDmn(file.name, source);
  return [{ kind, id }, ...decisions.map((decision) => ({ kind: 'decision' as const, id: decision.id }))];
}

/** Runs `save` unless the files would take the tenant past its quota of versions. */
export async function withinVersionQuota<T>(
  { access }: Services,
  { tenant }: Principal,
  readFiles: () => Promise<readonly Resource[]>,
  save: () => Promise<T>,
): Promise<T> {
  if (!access.quotas.limitsVersions(tenant)) return save();
  const models = [];
  for (const file of await readFiles()) {
    const checksum = createHash('sha256').update(sourceOf(file)).digest('hex');
    models.push(...(await modelsIn(file)).map(({ kind, id }) => ({ kind, id, checksum })));
  }
  return access.quotas.addVersions(tenant, models, save);
}
