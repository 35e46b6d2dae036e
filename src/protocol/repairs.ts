// What an operator can do to a running instance.
import type { Variables } from './values.js';
import type { Finding } from './verification.js';
import type { ModelChange } from './versions.js';

/** One of the two. An id is enough where it leaves no doubt. */
export interface ElementChoice {
  elementId?: string | undefined;
  elementInstanceKey?: string | undefined;
}

export interface MappingInstruction {
  sourceElementId: string;
  targetElementId: string;
}

export interface MigrationPlan {
  targetProcessDefinitionKey: string;
  mappingInstructions: MappingInstruction[];
}

export interface VariableInstruction {
  variables: Variables;
  /** The id of the activated element or of a scope around it. Default the process. */
  scopeId?: string | undefined;
}

/** Camunda's instructions. Activations come first, then terminations. */
export interface Modification {
  activateInstructions?:
    | {
        elementId: string;
        variableInstructions?: VariableInstruction[] | undefined;
        /** The scope to activate it in, where several are running. */
        ancestorElementInstanceKey?: string | undefined;
      }[]
    | undefined;
  moveInstructions?:
    | {
        sourceElementInstruction:
          | { sourceType: 'byId'; sourceElementId: string }
          | { sourceType: 'byKey'; sourceElementInstanceKey: string };
        targetElementId: string;
        ancestorScopeInstruction?:
          | { ancestorScopeType: 'direct'; ancestorElementInstanceKey: string }
          | { ancestorScopeType: 'inferred' | 'sourceParent' }
          | undefined;
        variableInstructions?: VariableInstruction[] | undefined;
      }[]
    | undefined;
  terminateInstructions?: ElementChoice[] | undefined;
}

export type Repair =
  | { kind: 'suspend' | 'resume' | 'terminate' }
  /** Resolves the instance's incidents, or those with this cause. */
  | { kind: 'retry'; cause?: string | undefined }
  | { kind: 'setVariables'; variables: Variables }
  | ({ kind: 'skip'; variables?: Variables | undefined } & ElementChoice)
  | ({ kind: 'rollback' } & ElementChoice)
  | ({ kind: 'modify' } & Modification)
  | ({ kind: 'migrate' } & MigrationPlan)
  | ({ kind: 'change'; mappingInstructions?: MappingInstruction[] | undefined } & ModelChange);

export interface MigrationProposal extends MigrationPlan {
  /** Elements of the source at which an instance can wait, and for which no target was found. */
  unmappedElementIds: string[];
}

export interface MigrationTrial {
  /** Why the migration would be refused. Empty if it would be made. */
  refusals: string[];
  /** Whether every run from the new position can end. Null if it would be refused. */
  canFinish: 'yes' | 'no' | 'not proven' | null;
  problems: Finding[];
  mappingInstructions: MappingInstruction[];
}

export interface Pause {
  kind: 'process' | 'jobType';
  /** The process's id, or the job type. */
  name: string;
  username: string;
  reason: string | null;
  startDate: string;
}

export interface AuditEntry {
  auditKey: string;
  time: string;
  username: string;
  /** Such as `instance.suspend`. */
  action: string;
  /** The key or name of what it was done to. */
  subject: string;
  /** JSON text. */
  details: string;
  tenantId: string;
}

type PauseTarget = Pick<Pause, 'kind' | 'name'>;

export interface RepairOperations {
  repairInstance(input: { key: string; repair: Repair; reason?: string }): null;
  proposeMigration(input: {
    sourceProcessDefinitionKey: string;
    targetProcessDefinitionKey: string;
  }): MigrationProposal;
  /** Without instructions, it tries the proposed ones. */
  tryMigration(
    input: { key: string } & Pick<MigrationPlan, 'targetProcessDefinitionKey'> & Partial<MigrationPlan>,
  ): MigrationTrial;
  pause(input: PauseTarget & { reason?: string }): null;
  unpause(input: PauseTarget): null;
  getPauses(input: object): Pause[];
}
