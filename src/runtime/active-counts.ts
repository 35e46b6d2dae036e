import { sql } from 'kysely';
import type { Environment } from './environment.js';
import type { Residence } from './residence.js';

/** Counts the instances of tenants that have just been given a quota. Call while no checkpoint is being written. */
export async function countActive({ store, admission }: Environment, residence: Residence): Promise<void> {
  for (const [tenant, allowance] of [...admission.allowances]) {
    if (allowance.activeCount !== undefined || allowance.quotas.activeInstances === undefined) continue;
    const stored = await store.reads
      .selectFrom('usage')
      .select(sql<number>`cast(coalesce(sum(started - ended), 0) as bigint)`.as('count'))
      .where('tenant', '=', tenant)
      .executeTakeFirstOrThrow();
    let { count } = stored;
    for (const resident of residence.all()) {
      if (resident.tenant !== tenant || resident.records.length === 0) continue;
      count += Number(resident.instance.state === 'ACTIVE') - Number(resident.chunkCount > 0);
    }
    allowance.activeCount = count;
  }
}
