import type {
  MigrationPlan,
  MigrationProposal,
  MigrationTrial,
  Pause,
  Principal,
  Repair,
} from '../protocol/index.js';
import type { RequestId } from '../runtime/index.js';

export interface RepairOptions {
  readonly reason?: string | undefined;
  readonly requestId?: RequestId | undefined;
  /** A batch repairs an instance once: a repeat, even after a crash or the instance's end, resolves and does nothing. */
  readonly batchKey?: string | undefined;
}

export declare class Repairs {
  constructor(parts: object);
  /** Resolves once it is on disk. A refusal is a `TidemillError`; RESOURCE_EXHAUSTED and UNAVAILABLE may be tried again. */
  apply(principal: Principal, key: string, repair: Repair, options?: RepairOptions): Promise<void>;
  /** Throws for a repair that every instance would refuse, such as a migration to no definition. */
  validate(tenant: string, repair: Repair): Promise<void>;
  propose(tenant: string, sourceKey: string, targetKey: string): Promise<MigrationProposal>;
  tryMigration(tenant: string, key: string, plan: Partial<MigrationPlan>): Promise<MigrationTrial>;
}

export declare class Pauses {
  begin(principal: Principal, kind: Pause['kind'], name: string, reason?: string): Promise<void>;
  end(principal: Principal, kind: Pause['kind'], name: string): Promise<void>;
  list(tenant: string): Pause[];
}
