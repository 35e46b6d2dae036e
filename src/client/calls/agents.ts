import {
  type Agent,
  type AgentDefinition,
  type AgentImport,
  type AgentImportOptions,
  type AgentSettings,
  type AgentSummary,
  type AgentTest,
  type JobSchema,
  type JobType,
  type Resource,
  type Secret,
  toVariables,
} from '../../protocol/index.js';
import { type Caller, commander, readResource } from './caller.js';

export interface AgentCalls {
  /** Their names and hosts. No call gives a value. */
  getSecrets(): Promise<Secret[]>;
  /** `hosts` limits where it may be sent. Without them, a secret that exists keeps its own. */
  setSecret(name: string, value: string, options?: { hosts?: string[] | undefined }): Promise<Secret>;
  /** Says whether there was one. */
  deleteSecret(name: string): Promise<boolean>;

  getAgents(): Promise<AgentSummary[]>;
  getAgent(name: string): Promise<Agent>;
  /** Creates or replaces it. With a revision, as a read gives it, this is refused if the agent has changed since. */
  saveAgent(agent: AgentDefinition & { revision?: number }): Promise<Agent>;
  /** Changes only the settings that are given. */
  updateAgent(name: string, settings: AgentSettings & { revision?: number }): Promise<Agent>;
  /** Says whether there was one. */
  deleteAgent(name: string): Promise<boolean>;
  /** Takes its operations from OpenAPI 3, Swagger 2 or WSDL 1.1. A string is a path. */
  importAgent(name: string, document: string | Resource, options?: AgentImportOptions): Promise<AgentImport>;
  /** Makes a real call. If that fails, the result says why. */
  testAgent(name: string, operation: string, input?: object): Promise<AgentTest>;

  getJobTypes(): Promise<JobType[]>;
  /** `work()` does this for its option `schema`. */
  publishJobType(type: string, schema: JobSchema): Promise<void>;
  /** Says whether there was one. */
  deleteJobType(type: string): Promise<boolean>;
}

export function agentCalls(call: Caller): AgentCalls {
  return {
    getSecrets: () => call('getSecrets', {}),
    setSecret: (name, value, options) => call('setSecret', { ...options, name, value }),
    deleteSecret: async (name) => (await call('deleteSecret', { name })).wasDeleted,
    getAgents: () => call('getAgents', {}),
    getAgent: (name) => call('getAgent', { name }),
    saveAgent: (agent) => call('saveAgent', agent),
    updateAgent: (name, settings) => call('updateAgent', { ...settings, name }),
    deleteAgent: async (name) => (await call('deleteAgent', { name })).wasDeleted,
    importAgent: async (name, document, options) =>
      call('importAgent', { ...options, name, document: (await readResource(document)).content }),
    testAgent: async (name, operation, input) =>
      call('testAgent', { name, operation, input: toVariables(input) }),
    getJobTypes: () => call('getJobTypes', {}),
    publishJobType: (type, schema) => commander(call)('publishJobType', { ...schema, type }),
    deleteJobType: async (type) => (await call('deleteJobType', { type })).wasDeleted,
  };
}
