import type { JobSettings } from '../../model/index.js';
import { isName, type Value } from '../../protocol/index.js';
import { TokenContext } from '../expressions.js';
import type { Run } from '../run.js';
import type { Token } from '../state.js';

const toName = (value: Value): string | undefined => (isName(value) ? value : undefined);
const toCount = (value: Value): number | undefined =>
  typeof value === 'number' && Number.isSafeInteger(value) && value >= 0 ? value : undefined;

export function createJob(run: Run, token: Token, settings: JobSettings): void {
  const context = new TokenContext(run, token);
  const type = context.setting(settings.type, 'the job type', 'a short, non-empty string', toName);
  const retries = context.setting(settings.retries, 'the number of retries', 'a whole number', toCount);
  const jobType = settings.type.expression && type;
  run.watch(run.emit({ type: 'JobCreated', job: run.instance.nextId, token: token.id, retries, jobType }));
}
