// What the registry tells the verifier about the jobs of a tenant's models.
import {
  type ContractVariable,
  type FindContract,
  type JobContract,
  type JobSchema,
  type JsonSchema,
  TidemillError,
} from '../../protocol/index.js';
import { AGENT_JOB_TYPE, checkProcess, targetOfTask } from './access-keys.js';
import type { Agents } from './agents.js';
import type { JobTypes } from './job-types.js';
import { Shape } from './shape.js';

function variablesOf(schema: JsonSchema | undefined): ContractVariable[] {
  const shape = Shape.of(schema);
  return [...new Set([...shape.properties.keys(), ...shape.required])].map((name) => ({
    name,
    types: shape.member(name).types,
    isRequired: shape.required.has(name),
  }));
}

function contractOf(subject: string, { input, output }: JobSchema): JobContract {
  return { subject, inputs: variablesOf(input), outputs: variablesOf(output) };
}

/** For one check. It asks the store once about each thing, and not at all for a model without jobs. */
export function contractFinder(agents: Agents, jobTypes: JobTypes, tenant: string): FindContract {
  let published: Promise<Set<string>> | undefined;
  const known = new Map<string, Promise<JobContract | undefined>>();

  const ofWorker = async (type: string): Promise<JobContract | undefined> => {
    const schema =
      (await (published ??= jobTypes.names(tenant))).has(type) && (await jobTypes.find(tenant, type));
    return schema ? contractOf(`the job type '${type}'`, schema) : undefined;
  };

  const ofAgent: FindContract = async (processId, _type, headers) => {
    let contract = contractOf('the tool agent', {});
    try {
      const target = await targetOfTask(agents, tenant, headers);
      const { agent, operation } = target;
      contract = contractOf(`the operation '${operation.name}' of '${agent.name}'`, operation);
      checkProcess(target, processId);
      return contract;
    } catch (error) {
      if (error instanceof TidemillError && error.status < 500)
        return { ...contract, obstacle: error.message };
      throw error;
    }
  };

  return (processId, type, headers) => {
    const isAgent = type === AGENT_JOB_TYPE;
    const id = JSON.stringify(isAgent ? [processId, headers.agent, headers.operation] : type);
    const contract = known.get(id) ?? (isAgent ? ofAgent(processId, type, headers) : ofWorker(type));
    known.set(id, contract);
    return contract;
  };
}
