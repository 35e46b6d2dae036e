// Which operation a caller means, and whether an access key opens it.
import type { Member } from '../../org/index.js';
import { type AccessKey, type Agent, type AgentOperation, TidemillError } from '../../protocol/index.js';
import type { Agents } from './agents.js';

export const AGENT_JOB_TYPE = 'tidemill:agent';

export interface Target {
  readonly agent: Agent;
  readonly operation: AgentOperation;
}

export function targetOf(agent: Agent, name: string): Target {
  const operation = agent.operations.find((each) => each.name === name);
  if (operation) return { agent, operation };
  throw new TidemillError('NOT_FOUND', `The tool agent '${agent.name}' has no operation '${name}'`);
}

function checkKey({ agent, operation }: Target, who: string, admits: (key: AccessKey) => boolean): void {
  if (agent.accessKeys?.some((key) => (key.operations?.includes(operation.name) ?? true) && admits(key)))
    return;
  throw new TidemillError(
    'FORBIDDEN',
    `No access key of the tool agent '${agent.name}' lets ${who} use '${operation.name}'`,
  );
}

export function checkTester(target: Target, username: string, member: Member | undefined): void {
  checkKey(
    target,
    `the user '${username}'`,
    ({ users = [], roles = [], groups = [] }) =>
      users.includes(username) ||
      roles.some((role) => member?.roles.has(role)) ||
      groups.some((group) => member?.groups.has(group)),
  );
}

export function checkProcess(target: Target, processId: string): void {
  checkKey(target, `the process '${processId}'`, ({ processes = [] }) =>
    processes.some((id) => id === '*' || id === processId),
  );
}

/** The operation that a task's headers name. */
export async function targetOfTask(
  agents: Pick<Agents, 'get'>,
  tenant: string,
  { agent, operation }: Readonly<Record<string, string>>,
): Promise<Target> {
  if (agent && operation) return targetOf(await agents.get(tenant, agent.trim()), operation.trim());
  throw new TidemillError(
    'INVALID_ARGUMENT',
    `A task of the type ${AGENT_JOB_TYPE} needs the headers agent and operation`,
  );
}
