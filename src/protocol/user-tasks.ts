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
