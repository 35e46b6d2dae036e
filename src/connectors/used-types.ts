import { sql } from 'kysely';
import type { Store } from '../store/index.js';

export interface Use {
  readonly tenant: string;
  readonly type: string;
}

/**
 * Finds the job types that each tenant's models name, in versions of every age and state, since instances may
 * still run on any. It searches their text, which spares compiling them and finds a type inside an expression too.
 */
export class UsedTypes {
  private afterKey = 0;

  constructor(
    private readonly store: Store,
    private readonly types: readonly string[],
  ) {}

  /** Looks only at versions that it has not seen. */
  async next(): Promise<Use[]> {
    const named = this.types.map((type, index) =>
      sql<number>`max(case when source like ${`%${type}%`} then 1 else 0 end)`.as(`uses${index}`),
    );
    const rows = await this.store.reads
      .selectFrom('definition')
      .select(({ fn }) => ['tenant', fn.max('key').as('lastKey')])
      .select(named)
      .where('key', '>', this.afterKey)
      .where('kind', '=', 'process')
      .groupBy('tenant')
      .execute();
    for (const { lastKey } of rows) this.afterKey = Math.max(this.afterKey, lastKey);
    return rows.flatMap((row) =>
      this.types
        .filter((_, index) => row[`uses${index}`] === 1)
        .map((type) => ({ tenant: row.tenant, type })),
    );
  }
}
