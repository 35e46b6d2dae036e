// The causes that have open incidents, as of the last checkpoint.
import { sql } from 'kysely';
import { formatKey } from '../../protocol/index.js';
import type { Store } from '../../store/index.js';
import { type Condition, countUpToLimit, hops } from './hops.js';
import { ALERT_LIMITS } from './rule.js';

const SAMPLE_SIZE = 3;
const MESSAGE_LENGTH_MAX = 300;

export interface CauseDigest {
  cause: string;
  processDefinitionId: string;
  elementId: string;
  errorType: string;
  count: number;
  hasMore: boolean;
  sample: { incidentKey: string; processInstanceKey: string; errorMessage: string }[];
}

const isOpenIn = (tenant: string): Condition => sql`resolution_time is null and tenant = ${tenant}`;

/** One look at a tenant, which its rules share. */
export class Causes {
  private processIds: string[] | undefined;
  private readonly byProcess = new Map<string, string[]>();
  private readonly processOf = new Map<string, string>();

  constructor(
    private readonly store: Store,
    private readonly tenant: string,
  ) {}

  /** No processes means all. */
  async within(processIds: readonly string[]): Promise<string[]> {
    const { groupsMax } = ALERT_LIMITS;
    const isOpen = isOpenIn(this.tenant);
    const found: string[][] = [];
    const troubled = (this.processIds ??= await this.distinct('process_id', isOpen));
    // Each process has its share, so that one with endless causes hides no other.
    const chosen = processIds.length === 0 ? troubled : troubled.filter((id) => processIds.includes(id));
    for (const id of chosen) {
      const causes =
        this.byProcess.get(id) ?? (await this.distinct('cause', sql`${isOpen} and process_id = ${id}`));
      this.byProcess.set(id, causes);
      for (const cause of causes) this.processOf.set(cause, id);
      found.push(causes);
    }
    const isTooMany = found.reduce((sum, { length }) => sum + length, 0) > groupsMax;
    return found.flatMap((causes) =>
      isTooMany ? causes.slice(0, Math.floor(groupsMax / found.length)) : causes,
    );
  }

  /** Undefined if its incidents have been resolved since. */
  async describe(cause: string): Promise<CauseDigest | undefined> {
    const { store, tenant } = this;
    const processDefinitionId = this.processOf.get(cause) as string;
    const where = sql<boolean>`${isOpenIn(tenant)} and process_id = ${processDefinitionId} and cause = ${cause}`;
    const rows = await store.reads
      .selectFrom('incident')
      .select(['key', 'instance_id', 'element_id', 'error_type', 'message'])
      .where(where)
      .orderBy('key', 'desc')
      .limit(SAMPLE_SIZE)
      .execute();
    if (!rows[0]) return undefined;
    return {
      cause,
      processDefinitionId,
      elementId: rows[0].element_id,
      errorType: rows[0].error_type,
      ...(await countUpToLimit(store, 'incident', where)),
      sample: rows.map(({ key, instance_id, message }) => ({
        incidentKey: key,
        processInstanceKey: formatKey(instance_id, 0),
        errorMessage: message.slice(0, MESSAGE_LENGTH_MAX).toWellFormed(),
      })),
    };
  }

  private async distinct(column: string, where: Condition): Promise<string[]> {
    const { rows } = await sql<{
      value: string;
    }>`${hops('incident', column, where, '', ALERT_LIMITS.groupsMax)}
      select value from hop where value is not null`.execute(this.store.reads);
    return rows.map(({ value }) => value);
  }
}
