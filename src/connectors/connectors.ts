import { setMaxListeners } from 'node:events';
import type { Catalog } from '../catalog/index.js';
import type { Element } from '../model/index.js';
import type { Directory } from '../org/index.js';
import type { Guard, Secrets } from '../outbound/index.js';
import { type ActivatedJob, type Logger, messageOf, toVariables } from '../protocol/index.js';
import type { Ownership } from '../runtime/index.js';
import type { Store } from '../store/index.js';
import { type Connector, ConnectorFailure } from './connector.js';
import { Host } from './host.js';
import { MESSAGING_CONNECTORS } from './messaging/index.js';
import { markModelSecrets } from './model-secrets.js';
import { perform, type Plan, type Setting, toFailure } from './perform.js';
import { failing, readHandling, type Verdict, verdictOnFailure, verdictOnResponse } from './verdict.js';

export interface ConnectorsParts {
  readonly store: Store;
  readonly catalog: Catalog;
  readonly ownership: Ownership;
  readonly directory: Directory;
  readonly guard: Guard;
  readonly secrets: Secrets;
  readonly logger: Logger;
  readonly isEnabled: boolean;
}

/** By job type. Each is loaded with its first job. */
const CONNECTORS: Readonly<Record<string, () => Promise<Connector>>> = {
  ...MESSAGING_CONNECTORS,
};

/** Runs the jobs that call outside services. */
export class Connectors {
  private readonly host: Host | undefined;
  private readonly loaded = new Map<string, Promise<Connector>>();
  private readonly stopper = new AbortController();

  constructor(private readonly parts: ConnectorsParts) {
    const { stopper } = this;
    setMaxListeners(0, stopper.signal);
    const types = Object.keys(CONNECTORS);
    this.host = parts.isEnabled
      ? new Host({ ...parts, types, stopper, handle: (job) => this.handle(job) })
      : undefined;
  }

  async refresh(): Promise<void> {
    await this.host?.refresh();
  }

  async close(): Promise<void> {
    await this.host?.close();
    await Promise.allSettled([...this.loaded.values()].map(async (connector) => (await connector).close?.()));
  }

  private load(type: string): Promise<Connector> {
    const loading =
      this.loaded.get(type) ??
      (CONNECTORS[type] as () => Promise<Connector>)().catch((error: unknown) => {
        // A missing package may be installed before the next attempt.
        this.loaded.delete(type);
        throw error;
      });
    this.loaded.set(type, loading);
    return loading;
  }

  private settingOf(tenant: string, idempotencyKey: string): Setting {
    const { guard, secrets } = this.parts;
    return { guard, secrets, tenant, idempotencyKey, stopping: this.stopper.signal };
  }

  private async plan(job: ActivatedJob): Promise<Plan> {
    const { catalog, ownership } = this.parts;
    const { elements } = catalog.get(Number(job.processDefinitionKey)).process;
    // A loop's body has the id of its activity.
    const element = elements.find(
      ({ id, behavior }) => id === job.elementId && !('loop' in behavior),
    ) as Element;
    const input = markModelSecrets(element, job.variables, ownership.clock.now());
    return { connector: await this.load(job.type), input };
  }

  private async handle(job: ActivatedJob): Promise<Verdict> {
    const { store, ownership } = this.parts;
    try {
      const handling = readHandling(job.customHeaders);
      // With the store's id, since two installations may give the same key to different jobs.
      const setting = this.settingOf(job.tenantId, `${store.id.slice(0, 8)}-${job.key}`);
      const outcome = await this.plan(job)
        .then(async (plan) => ({ plan, response: await perform(plan, setting) }))
        .catch(toFailure);
      const now = ownership.clock.now();
      const verdict =
        outcome instanceof ConnectorFailure
          ? verdictOnFailure(job, handling, outcome, now)
          : verdictOnResponse(job, handling, outcome.response, now, outcome.plan.variablesOf);
      return { ...verdict, variables: toVariables(verdict.variables) };
    } catch (error) {
      // The task's own headers are at fault. Another attempt would repeat the call and end here again.
      return failing(job, new ConnectorFailure('INVALID_INPUT', messageOf(error), { isFinal: true }));
    }
  }
}
