import { compileBpmn, type Definition, ModelError } from '../model/index.js';
import {
  type Deployment,
  isName,
  type Logger,
  messageOf,
  type Resource,
  SILENT_LOGGER,
  TidemillError,
} from '../protocol/index.js';
import type { Definitions } from '../runtime/index.js';
import type { Store } from '../store/index.js';
import { compileResources } from './compile-resources.js';
import {
  findLatestKeys,
  findVersionKey,
  type SavedDeployment,
  saveDeployment,
  type SavedVersion,
} from './versions.js';

const RESYNC_RETRY_MS = 500;

/** Without a version, the latest. */
export type DefinitionChoice =
  { readonly processId: string; readonly version?: number | undefined } | { readonly key: number | string };

interface ProcessVersions {
  latest: Definition | undefined;
  readonly byVersion: Map<number, Definition>;
}

function describe(
  tenant: string,
  { key, version, resourceName, process }: SavedVersion,
): Deployment['deployments'][number] {
  return {
    processDefinition: {
      processDefinitionId: process.id,
      processDefinitionVersion: version,
      processDefinitionKey: String(key),
      resourceName,
      tenantId: tenant,
    },
    decisionDefinition: null,
    decisionRequirements: null,
    form: null,
    resource: null,
  };
}

/** The deployed versions of every process. One that has been compiled stays in memory, for its instances. */
export class Catalog implements Definitions {
  private readonly byKey = new Map<number, Definition>();
  private readonly byTenant = new Map<string, Map<string, ProcessVersions>>();
  private readonly loading = new Map<number, Promise<Definition | undefined>>();
  private lastIssuedKey = 0;
  private resyncTimer: NodeJS.Timeout | undefined;
  private closed = false;

  private constructor(
    private readonly store: Store,
    private readonly logger: Logger,
  ) {}

  static async open(store: Store, logger: Logger = SILENT_LOGGER): Promise<Catalog> {
    const catalog = new Catalog(store, logger);
    await catalog.refresh();
    return catalog;
  }

  /** Learns what other nodes have deployed. */
  async refresh(): Promise<void> {
    // Transactions take turns, so this one also waits out a deployment whose commit is still under way.
    for (const key of await this.store.transaction(findLatestKeys)) {
      try {
        this.promote(await this.require(key));
      } catch (error) {
        // The node must still open, or nobody could deploy a corrected version.
        if (!(error instanceof ModelError)) throw error;
        this.logger.error(
          { definitionKey: key, reason: error.message },
          'A deployed model no longer compiles',
        );
      }
    }
  }

  /** Deploys all of the files or none. */
  async deploy(tenant: string, resources: readonly Resource[]): Promise<Deployment> {
    const processes = await compileResources(resources);
    let saved: SavedDeployment;
    try {
      saved = await this.store.transaction(async (db) => {
        const deployment = await saveDeployment(db, tenant, processes, this.lastIssuedKey);
        this.lastIssuedKey = deployment.key;
        return deployment;
      });
    } catch (error) {
      this.logger.warn({ reason: messageOf(error) }, 'The store failed during a deployment');
      await this.resync();
      const message =
        'The store failed, so the files may or may not be deployed. It is safe to deploy them again';
      throw new TidemillError('UNAVAILABLE', message, { cause: error });
    }
    for (const { key, version, process } of saved.versions) {
      this.promote(this.keep({ key, keyText: String(key), tenant, version, process }));
    }
    return {
      deploymentKey: String(saved.key),
      tenantId: tenant,
      deployments: saved.versions.map((version) => describe(tenant, version)),
    };
  }

  latest(tenant: string, processId: string): Definition | undefined {
    return this.byTenant.get(tenant)?.get(processId)?.latest;
  }

  async find(tenant: string, choice: DefinitionChoice): Promise<Definition | undefined> {
    if ('key' in choice) {
      const key = Number(choice.key);
      const definition = Number.isSafeInteger(key) ? await this.fetch(key) : undefined;
      return definition?.tenant === tenant ? definition : undefined;
    }
    const { processId, version } = choice;
    if (version === undefined) return this.latest(tenant, processId);
    const known = this.byTenant.get(tenant)?.get(processId)?.byVersion.get(version);
    if (known || !isName(processId) || !Number.isSafeInteger(version)) return known;
    const key = await findVersionKey(this.store.reads, tenant, processId, version);
    return key === undefined ? undefined : this.fetch(key);
  }

  get(key: number): Definition {
    const definition = this.byKey.get(key);
    if (!definition) throw new Error(`Process definition ${key} is not loaded`);
    return definition;
  }

  async load(keys: readonly number[]): Promise<void> {
    for (const key of keys) if (!this.byKey.has(key)) await this.require(key);
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.resyncTimer);
  }

  /** After a commit of unknown outcome: reads what the store holds, trying until it answers. */
  private async resync(): Promise<void> {
    try {
      await this.refresh();
    } catch {
      clearTimeout(this.resyncTimer);
      if (!this.closed) this.resyncTimer = setTimeout(() => void this.resync(), RESYNC_RETRY_MS).unref();
    }
  }

  private async require(key: number): Promise<Definition> {
    const definition = await this.fetch(key);
    if (!definition) throw new Error(`Process definition ${key} is missing from the store`);
    return definition;
  }

  private fetch(key: number): Promise<Definition | undefined> {
    const known = this.byKey.get(key);
    if (known) return Promise.resolve(known);
    let loading = this.loading.get(key);
    if (!loading) {
      loading = this.compileStored(key).finally(() => this.loading.delete(key));
      this.loading.set(key, loading);
    }
    return loading;
  }

  private async compileStored(key: number): Promise<Definition | undefined> {
    const row = await this.store.reads
      .selectFrom('definition')
      .select(['tenant', 'process_id', 'version', 'resource_name', 'source'])
      .where('key', '=', key)
      .executeTakeFirst();
    if (!row) return undefined;
    const process = (await compileBpmn(row.resource_name, row.source)).find(
      ({ id }) => id === row.process_id,
    );
    if (!process) throw new Error(`The source of process definition ${key} lacks '${row.process_id}'`);
    return this.keep({ key, keyText: String(key), tenant: row.tenant, version: row.version, process });
  }

  /** The first compilation of a key wins, so that all of its instances share one set of elements. */
  private keep(definition: Definition): Definition {
    const known = this.byKey.get(definition.key);
    if (known) return known;
    this.byKey.set(definition.key, definition);
    this.versionsOf(definition).byVersion.set(definition.version, definition);
    return definition;
  }

  /** Deployments and refreshes can finish out of order, so the latest version only ever rises. */
  private promote(definition: Definition): void {
    const versions = this.versionsOf(definition);
    if (definition.version > (versions.latest?.version ?? 0)) versions.latest = definition;
  }

  private versionsOf({ tenant, process }: Definition): ProcessVersions {
    const processes = this.byTenant.get(tenant) ?? new Map<string, ProcessVersions>();
    const versions = processes.get(process.id) ?? {
      latest: undefined,
      byVersion: new Map<number, Definition>(),
    };
    this.byTenant.set(tenant, processes.set(process.id, versions));
    return versions;
  }
}
