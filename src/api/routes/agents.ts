import type { App, Context } from '../context.js';
import { addOperationRoutes } from '../operation-routes.js';

export function addAgentRoutes(app: App, context: Context): void {
  addOperationRoutes(app, context, 'Secrets', [
    ['GET', '/api/secrets', 'getSecrets', 'List the secrets, without their values'],
    ['PUT', '/api/secrets/:name', 'setSecret', 'Set a secret'],
    ['DELETE', '/api/secrets/:name', 'deleteSecret', 'Delete a secret'],
  ]);
  addOperationRoutes(app, context, 'Tool agents', [
    ['GET', '/api/agents', 'getAgents', 'List the tool agents'],
    ['GET', '/api/agents/:name', 'getAgent', 'Read a tool agent with its operations'],
    ['PUT', '/api/agents/:name', 'saveAgent', 'Create or replace a tool agent'],
    ['PATCH', '/api/agents/:name', 'updateAgent', "Change a tool agent's settings or access keys"],
    ['DELETE', '/api/agents/:name', 'deleteAgent', 'Delete a tool agent'],
    ['POST', '/api/agents/:name/import', 'importAgent', 'Import or preview operations from OpenAPI or WSDL'],
    ['POST', '/api/agents/:name/test', 'testAgent', 'Call an operation once'],
    ['GET', '/api/job-types', 'getJobTypes', 'List the job types that workers have published'],
    ['PUT', '/api/job-types/:type', 'publishJobType', "Publish a job type's schemas"],
    ['DELETE', '/api/job-types/:type', 'deleteJobType', "Delete a job type's schemas"],
  ]);
}
