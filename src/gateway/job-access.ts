// Workers whose grant lists job types or processes.
import type { Rights } from '../access/index.js';
import { Job } from '../engine/index.js';
import { type ActivatedJob, parseKey, type Permission, TidemillError } from '../protocol/index.js';
import type { Services } from './operations/operation.js';
import { forbidden } from './operations/rule.js';

export const sharedType = (type: string): TidemillError =>
  forbidden('jobs.work', `every process that has jobs of type '${type}'`);

/** A type has one queue, so a worker that may not take all that is in it is refused. */
export function checkWorker({ catalog }: Services, tenant: string, rights: Rights, type: string): void {
  if (rights.can('jobs.work', undefined, type)) return;
  if (!rights.hasJobType(type)) throw forbidden('jobs.work', `the job type '${type}'`);
  for (const { tenant: owner, process } of catalog.allLatest()) {
    if (owner === tenant && process.jobTypes.has(type) && !rights.can('jobs.work', process.id, type))
      throw sharedType(type);
  }
}

/** For each job, since an older version, a later one or an expression can put another process's job in the queue. */
export const mayTake = (rights: Rights, job: ActivatedJob): boolean =>
  rights.can('jobs.work', job.processDefinitionId, job.type);

export async function checkJob(
  { ownership }: Services,
  tenant: string,
  rights: Rights,
  key: string,
  permissions: readonly Permission[] = ['jobs.work'],
): Promise<void> {
  const job = await ownership.runtime.inspect(tenant, key, (instance) => {
    const { block = -1, offset = 0 } = parseKey(key) ?? {};
    const item = instance.items.get(instance.idOf(block, offset) ?? -1);
    return item instanceof Job ? { type: item.type, processId: item.token.definition.process.id } : undefined;
  });
  if (!job) throw new TidemillError('NOT_FOUND', `There is no active job ${key.slice(0, 30)}`);
  if (!permissions.some((permission) => rights.can(permission, job.processId, job.type)))
    throw forbidden(permissions, 'this job');
}
