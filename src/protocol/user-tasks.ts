/** What can be changed about a user task. */
export interface TaskProperties {
  assignee: string | null;
  candidateGroups: string[];
  candidateUsers: string[];
  dueDate: string | null;
  followUpDate: string | null;
  priority: number;
}

/** A user task as its listener sees it, with the change that is under way. */
export interface TaskUnderChange extends TaskProperties {
  userTaskKey: string;
  action: string;
  changedAttributes: string[];
  formKey: string | null;
}

export interface UserTask extends TaskProperties {
  userTaskKey: string;
  name: string | null;
  /** The states that end in `ING` last while the task's listeners run. */
  state:
    'CREATING' | 'CREATED' | 'ASSIGNING' | 'UPDATING' | 'COMPLETING' | 'COMPLETED' | 'CANCELING' | 'CANCELED';
  elementId: string;
  elementInstanceKey: string;
  creationDate: string;
  completionDate: string | null;
  formKey: string | null;
  externalFormReference: string | null;
  customHeaders: Record<string, string>;
  tags: string[];
  processName: string | null;
  processDefinitionId: string;
  processDefinitionKey: string;
  processDefinitionVersion: number;
  processInstanceKey: string;
  rootProcessInstanceKey: string | null;
  tenantId: string;
}

/** People as the organisation has them at the time of asking: whoever is in any of these lists. */
export interface TaskPool {
  users?: string[];
  groups?: string[];
  roles?: string[];
  positions?: string[];
  units?: string[];
  /** Names and ids, innermost lane first. The first that the organisation knows counts. With none, everyone does. */
  lanes?: string[];
  /** Not those people, but their managers this many steps up. */
  managerLevel?: number;
  /** After an escalation, they may take the task from this assignee. */
  over?: string;
}

/** How a task came to its assignee. */
export interface TaskCustody {
  /** Took it from its pools, and keeps it only while one of them has them. */
  claimant: string | null;
  /** Those who handed it on, first to last. */
  delegators: string[];
}

/** All that decides who may work on a task, apart from the organisation. */
export interface TaskAudience extends TaskCustody {
  processId: string;
  assignee: string | null;
  /** With the candidate users and groups. A task with no pool and no assignee is anyone's. */
  pools: TaskPool[];
  excluded: string[];
}

/** A reminder or an escalation that has happened. */
export interface TaskNotice {
  kind: 'reminder' | 'escalation';
  date: string;
}
