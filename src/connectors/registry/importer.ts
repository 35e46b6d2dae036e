import type { Secrets } from '../../outbound/index.js';
import {
  type AgentImport,
  type AgentImportOptions,
  type Principal,
  TidemillError,
} from '../../protocol/index.js';
import { Mutex } from '../../store/index.js';
import { AGENT_LIMITS } from '../limits.js';
import { type Agents, secretsOf } from './agents.js';
import { checkAgent } from './definition.js';

/** Reads one document at a time, since each may take a thread and much memory. */
export class Importer {
  private readonly turns = new Mutex();
  private readonly waiting = new Map<string, number>();

  constructor(
    private readonly agents: Agents,
    private readonly secrets: Secrets,
  ) {}

  async import(
    by: Principal,
    name: string,
    document: string | Uint8Array,
    options: AgentImportOptions,
  ): Promise<AgentImport> {
    const { tenant } = by;
    const count = (change: number): void =>
      void this.waiting.set(tenant, (this.waiting.get(tenant) ?? 0) + change);
    if ((this.waiting.get(tenant) ?? 0) >= AGENT_LIMITS.importsMax)
      throw new TidemillError('RESOURCE_EXHAUSTED', 'Too many imports are waiting. Try again shortly');
    count(1);
    return this.turns.run(() => this.run(by, name, document, options)).finally(() => count(-1));
  }

  private async run(
    by: Principal,
    name: string,
    document: string | Uint8Array,
    { preview = false, ...options }: AgentImportOptions,
  ): Promise<AgentImport> {
    const { draftAgent } = await import('../import/index.js');
    const old = await this.agents.find(by.tenant, name);
    const draft = await draftAgent(name, document, options, old);
    const { agent, warnings } = draft;
    const noAddress = 'The document gives no address for the service, so give one';
    if (agent.address !== '') await checkAgent(agent, agent.operations);
    else if (preview) warnings.push(noAddress);
    else throw new TidemillError('INVALID_ARGUMENT', noAddress);
    const present = new Set((await this.secrets.list(by.tenant)).map((secret) => secret.name));
    for (const secret of secretsOf(agent))
      if (!present.has(secret)) warnings.push(`The secret ${secret} is not set yet`);
    if (!agent.accessKeys?.some(({ processes }) => processes?.length))
      warnings.push('No process may call it until an access key names one');
    if (!preview) await this.agents.save(by, agent, old?.revision ?? 0);
    return { ...draft, isSaved: !preview };
  }
}
