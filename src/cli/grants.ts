// Grants as the command line writes them: PERMISSION[=PROCESS,...][@JOB_TYPE,...].
import { InvalidArgumentError } from 'commander';
import type { Grant, Permission } from '../protocol/index.js';
import { nameList } from './flag-values.js';

/** The server says if there is no such permission. */
export function grants(text: string, earlier: Grant[] = []): Grant[] {
  const [, permission, processes, types] = /^([\w.]+)(?:=([^@]+))?(?:@(.+))?$/.exec(text) ?? [];
  if (!permission)
    throw new InvalidArgumentError('Expected PERMISSION, then perhaps =PROCESS,... and @JOB_TYPE,...');
  const limits = {
    ...(processes && { processIds: nameList(processes) }),
    ...(types && { jobTypes: nameList(types) }),
  };
  return [...earlier, { permission: permission as Permission, ...limits }];
}

export const grantText = ({ permission, processIds, jobTypes }: Grant): string =>
  `${permission}${processIds ? `=${processIds.join(',')}` : ''}${jobTypes ? `@${jobTypes.join(',')}` : ''}`;
