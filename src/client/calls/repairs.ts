import {
  type AuditEntry,
  type ElementChoice,
  type MappingInstruction,
  type MigrationPlan,
  type MigrationProposal,
  type MigrationTrial,
  type ModelChange,
  type Modification,
  type Pause,
  type Repair,
  type SearchQuery,
  type SearchResult,
  toVariables,
} from '../../protocol/index.js';
import { type Caller, commander } from './caller.js';

interface Reasoned {
  /** Kept in the history and the audit log. */
  reason?: string;
}

/** `key` is that of a process instance, which may be a called one. A refused call has changed nothing. */
export interface RepairCalls {
  /** Any of the calls below, as data. */
  repair(key: string, repair: Repair, options?: Reasoned): Promise<void>;
  suspend(key: string, options?: Reasoned): Promise<void>;
  resume(key: string, options?: Reasoned): Promise<void>;
  /** Resolves every incident of the instance and of those that it called. */
  retry(key: string, options?: Reasoned & { cause?: string }): Promise<void>;
  /** Ends what waits at an element, and goes on as if it had completed with these variables. A string is an id. */
  skip(
    key: string,
    element: string | ElementChoice,
    options?: Reasoned & { variables?: object },
  ): Promise<void>;
  /** Compensates what has completed since this task began, and begins it again with the variables of that time. */
  rollBack(key: string, element: string | ElementChoice, options?: Reasoned): Promise<void>;
  modify(key: string, modification: Modification, options?: Reasoned): Promise<void>;
  migrate(key: string, plan: MigrationPlan, options?: Reasoned): Promise<void>;
  /** Gives this instance alone a changed copy of its model. */
  change(
    key: string,
    change: ModelChange & { mappingInstructions?: MappingInstruction[] },
    options?: Reasoned,
  ): Promise<void>;

  proposeMigration(
    sourceProcessDefinitionKey: string,
    targetProcessDefinitionKey: string,
  ): Promise<MigrationProposal>;
  /** A dry run. Without instructions, it tries the proposed ones. */
  tryMigration(
    key: string,
    plan: { targetProcessDefinitionKey: string; mappingInstructions?: MappingInstruction[] },
  ): Promise<MigrationTrial>;

  /** Holds every instance of a process, or hands out no job of a type. */
  pause(kind: Pause['kind'], name: string, options?: Reasoned): Promise<void>;
  unpause(kind: Pause['kind'], name: string): Promise<void>;
  getPauses(): Promise<Pause[]>;

  searchAudit(query?: SearchQuery<AuditEntry>): Promise<SearchResult<AuditEntry>>;
}

const choiceOf = (element: string | ElementChoice): ElementChoice =>
  typeof element === 'string' ? { elementId: element } : element;

export function repairCalls(call: Caller): RepairCalls {
  const command = commander(call);
  const repair: RepairCalls['repair'] = async (key, given, options) =>
    command('repairInstance', { ...options, key, repair: toVariables(given) as Repair });
  return {
    repair,
    suspend: (key, options) => repair(key, { kind: 'suspend' }, options),
    resume: (key, options) => repair(key, { kind: 'resume' }, options),
    retry: (key, { cause, ...options } = {}) => repair(key, { kind: 'retry', cause }, options),
    skip: async (key, element, { variables, ...options } = {}) =>
      repair(key, { kind: 'skip', ...choiceOf(element), variables: toVariables(variables) }, options),
    rollBack: (key, element, options) => repair(key, { kind: 'rollback', ...choiceOf(element) }, options),
    modify: (key, modification, options) => repair(key, { ...modification, kind: 'modify' }, options),
    migrate: (key, { targetProcessDefinitionKey, mappingInstructions }, options) =>
      repair(key, { kind: 'migrate', targetProcessDefinitionKey, mappingInstructions }, options),
    change: (key, change, options) => repair(key, { ...change, kind: 'change' }, options),
    proposeMigration: (sourceProcessDefinitionKey, targetProcessDefinitionKey) =>
      call('proposeMigration', { sourceProcessDefinitionKey, targetProcessDefinitionKey }),
    tryMigration: (key, { targetProcessDefinitionKey, mappingInstructions }) =>
      call('tryMigration', { key, targetProcessDefinitionKey, mappingInstructions }),
    pause: (kind, name, options) => command('pause', { ...options, kind, name }),
    unpause: (kind, name) => command('unpause', { kind, name }),
    getPauses: () => call('getPauses', {}),
    searchAudit: (query = {}) => call('searchAudit', query),
  };
}
