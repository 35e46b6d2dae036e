// What is deployed, in the shapes of Camunda 8.9's REST API.

/** A file to deploy. Bytes are decoded as their XML declaration or byte order mark says. */
export interface Resource {
  name: string;
  content: string | Uint8Array;
}

export interface DeployedProcess {
  processDefinitionId: string;
  processDefinitionVersion: number;
  processDefinitionKey: string;
  resourceName: string;
  tenantId: string;
}

export interface DeployedDecision {
  decisionDefinitionId: string;
  decisionDefinitionKey: string;
  decisionRequirementsId: string;
  decisionRequirementsKey: string;
  name: string;
  version: number;
  tenantId: string;
}

export interface DeployedRequirements {
  decisionRequirementsId: string;
  decisionRequirementsName: string;
  decisionRequirementsKey: string;
  version: number;
  resourceName: string;
  tenantId: string;
}

export interface DeployedForm {
  formId: string;
  formKey: string;
  version: number;
  resourceName: string;
  tenantId: string;
}

export interface Deployment {
  deploymentKey: string;
  tenantId: string;
  /** Each has one member that is not null. */
  deployments: {
    processDefinition: DeployedProcess | null;
    decisionDefinition: DeployedDecision | null;
    decisionRequirements: DeployedRequirements | null;
    form: DeployedForm | null;
    resource: null;
  }[];
}

export interface ProcessDefinition {
  processDefinitionKey: string;
  processDefinitionId: string;
  name: string | null;
  version: number;
  versionTag: string | null;
  resourceName: string;
  hasStartForm: boolean;
  /** `DRAINING` is deleted or recalled, with instances that still run. */
  state: 'ACTIVE' | 'DRAINING' | 'DELETED';
  tenantId: string;
}

export interface DecisionDefinition extends DeployedDecision {
  decisionRequirementsName: string;
  decisionRequirementsVersion: number;
}

export interface Form extends Omit<DeployedForm, 'resourceName'> {
  /** The form's JSON text. */
  schema: string;
}
