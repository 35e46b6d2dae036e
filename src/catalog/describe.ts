// Deployed versions as the API writes them.
import type { Deployment, Form } from '../protocol/index.js';
import type { Deployed, FormVersion } from './shelf.js';

const NOTHING = {
  processDefinition: null,
  decisionDefinition: null,
  decisionRequirements: null,
  form: null,
  resource: null,
};

export function describeDeployed(deployed: Deployed): Deployment['deployments'][number] {
  const { id, keyText, name, version, resourceName, tenant: tenantId } = deployed;
  switch (deployed.kind) {
    case 'process':
      return {
        ...NOTHING,
        processDefinition: {
          processDefinitionId: id,
          processDefinitionVersion: version,
          processDefinitionKey: keyText,
          resourceName,
          tenantId,
        },
      };
    case 'requirements':
      return {
        ...NOTHING,
        decisionRequirements: {
          decisionRequirementsId: id,
          decisionRequirementsName: name,
          decisionRequirementsKey: keyText,
          version,
          resourceName,
          tenantId,
        },
      };
    case 'decision':
      return {
        ...NOTHING,
        decisionDefinition: {
          decisionDefinitionId: id,
          decisionDefinitionKey: keyText,
          decisionRequirementsId: deployed.requirements.id,
          decisionRequirementsKey: deployed.requirements.keyText,
          name,
          version,
          tenantId,
        },
      };
    case 'form':
      return { ...NOTHING, form: { formId: id, formKey: keyText, version, resourceName, tenantId } };
  }
}

/** A form inside a model has the key and version of its process. */
export function describeForm({
  id,
  keyText,
  version,
  tenant,
  schema,
}: Pick<FormVersion, 'id' | 'keyText' | 'version' | 'tenant' | 'schema'>): Form {
  return { formId: id, formKey: keyText, version, schema, tenantId: tenant };
}
