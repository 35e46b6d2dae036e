import { type Binding, type Definition, type EventStart, ModelError } from '../model/index.js';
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
import { Mutex, type Store } from '../store/index.js';
import { compileResources } from './compile-resources.js';
import { Current, type StartOfProcess } from './current.js';
import { describeDeployed } from './describe.js';
import {
  type DecisionVersion,
  type Deployed,
  type FormVersion,
  type OfKind,
  type ProcessVersion,
  Shelf,
} from './shelf.js';
import { findRow, findStanding, findVersion, markDeleted, saveDeployment } from './versions.js';

const RESYNC_RETRY_MS = 500;

/** Without a version, the latest. */
export type Choice =
  { readonly id: string; readonly version?: number | undefined } | { readonly key: number | string };

/** The deployed versions of every process, decision and form. */
export class Catalog implements Definitions {
  private readonly shelf: Shelf;
  private current = new Current([], []);
  private readonly listeners = new Set<() => void>();
  /** Refreshes take turns, so that an older one cannot finish last. */
  private readonly refreshes = new Mutex();
  private readonly broken = new Set<number>();
  private lastIssuedKey = 0;
  private resyncTimer: NodeJS.Timeout | undefined;
  private closed = false;

  private constructor(
    private readonly store: Store,
    private readonly logger: Logger,
  ) {
    this.shelf = new Shelf(store);
  }

  static async open(store: Store, logger: Logger = SILENT_LOGGER): Promise<Catalog> {
    const catalog = new Catalog(store, logger);
    await catalog.refresh();
    return catalog;
  }

  /** Learns what the store holds now. */
  refresh(): Promise<void> {
    return this.refreshes.run(async () => {
      // Transactions take turns, so this one also waits out a deployment whose commit is still under way.
      const { current, deleted } = await this.store.transaction(findStanding);
      const versions: Deployed[] = [];
      for (const key of current) {
        const version = this.broken.has(key) ? undefined : await this.fetchUnlessBroken(key);
        if (version) versions.push(version);
      }
      this.current = new Current(versions, deleted);
      for (const listener of this.listeners) listener();
    });
  }

  /** Deploys all of the files or none. */
  async deploy(tenant: string, resources: readonly Resource[]): Promise<Deployment> {
    const drafts = await compileResources(resources);
    for (const { content, resourceName: file } of drafts) {
      if (content.kind !== 'process') continue;
      for (const { elementId, message } of content.process.ignored)
        this.logger.warn({ file, elementId, reason: message }, 'A part of a model is ignored');
    }
    return this.change('the files may or may not be deployed. It is safe to deploy them again', async () => {
      const { key, rows } = await this.store.transaction(async (db) => {
        const saved = await saveDeployment(db, tenant, drafts, this.lastIssuedKey);
        this.lastIssuedKey = saved.key + drafts.length;
        return saved;
      });
      const deployments = [...rows].map(([{ content }, row]) =>
        describeDeployed(this.shelf.keep(row, content)),
      );
      return { deploymentKey: String(key), tenantId: tenant, deployments };
    });
  }

  /** Nothing new can use a deleted version. Instances that run on it go on. */
  async remove(tenant: string, key: string): Promise<void> {
    const kind = Number.isSafeInteger(Number(key))
      ? await this.change('the resource may or may not be deleted', () =>
          this.store.transaction((db) => markDeleted(db, tenant, Number(key))),
        )
      : undefined;
    if (kind === undefined) throw new TidemillError('NOT_FOUND', `There is no resource with the key ${key}`);
    if (kind === 'decision') {
      throw new TidemillError(
        'INVALID_ARGUMENT',
        `${key} is a decision, which is deleted with its file: give its decisionRequirementsKey`,
      );
    }
  }

  latest(tenant: string, processId: string): ProcessVersion | undefined {
    return this.current.process(tenant, processId);
  }

  allLatest(): Iterable<ProcessVersion> {
    return this.current.allProcesses();
  }

  eventStarts(tenant: string, kind: EventStart['kind'], name = ''): readonly StartOfProcess[] {
    return this.current.eventStarts(tenant, kind, name);
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** A version that can be used, which a deleted one cannot. */
  async find<Kind extends Deployed['kind']>(
    tenant: string,
    kind: Kind,
    choice: Choice,
  ): Promise<OfKind<Kind> | undefined> {
    if ('key' in choice) {
      const found = await this.findEvenDeleted(tenant, kind, choice.key);
      return found && !this.current.deleted.has(found.key) ? found : undefined;
    }
    const { id, version } = choice;
    const latest = this.current.find(tenant, kind, id);
    if (version === undefined || version === latest?.version) return latest;
    if (!isName(id) || !Number.isSafeInteger(version)) return undefined;
    const key =
      this.shelf.keyOf(tenant, kind, id, version) ??
      (await findVersion(this.store.reads, { tenant, kind, id }, version))?.key;
    return key === undefined ? undefined : this.find(tenant, kind, { key });
  }

  async findEvenDeleted<Kind extends Deployed['kind']>(
    tenant: string,
    kind: Kind,
    key: number | string,
  ): Promise<OfKind<Kind> | undefined> {
    const found = Number.isSafeInteger(Number(key)) ? await this.shelf.fetch(Number(key)) : undefined;
    return found?.tenant === tenant && found.kind === kind ? (found as OfKind<Kind>) : undefined;
  }

  /** The text of the file that a version came from. */
  async sourceOf(deployed: Deployed): Promise<string> {
    const { key } = deployed.kind === 'decision' ? deployed.requirements : deployed;
    return (await findRow(this.store.reads, key))?.source ?? '';
  }

  get(key: number): ProcessVersion {
    return this.loaded('process', key);
  }

  /** Throws for a version that `load` has not brought. */
  loaded<Kind extends Deployed['kind']>(kind: Kind, key: number): OfKind<Kind> {
    const found = this.shelf.get(key);
    if (found?.kind !== kind) throw new Error(`Definition ${key} is not loaded`);
    return found as OfKind<Kind>;
  }

  async load(keys: readonly number[]): Promise<void> {
    for (const key of keys) {
      if (this.shelf.isComplete(key) || (await this.shelf.fetch(key))) continue;
      throw new Error(`Definition ${key} is missing from the store`);
    }
  }

  bindProcess(caller: Definition, id: string, binding: Binding): ProcessVersion | undefined {
    return this.bind('process', caller, id, binding);
  }

  bindDecision(caller: Definition, id: string, binding: Binding): DecisionVersion | undefined {
    return this.bind('decision', caller, id, binding);
  }

  bindForm(caller: Definition, id: string, binding: Binding): FormVersion | undefined {
    return this.bind('form', caller, id, binding);
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.resyncTimer);
  }

  private bind<Kind extends Deployed['kind']>(
    kind: Kind,
    caller: Definition,
    id: string,
    binding: Binding,
  ): OfKind<Kind> | undefined {
    if (binding.kind !== 'deployment')
      return this.current.find(caller.tenant, kind, id, 'tag' in binding ? binding.tag : '');
    return this.get(caller.key)
      .boundKeys.filter((key) => !this.current.deleted.has(key))
      .map((key) => this.shelf.get(key))
      .find((other): other is OfKind<Kind> => other?.kind === kind && other.id === id);
  }

  /** Answers only once the change is in force. `doubt` says what is unknown if the store fails. */
  private async change<T>(doubt: string, write: () => Promise<T>): Promise<T> {
    try {
      const result = await write();
      await this.refresh();
      return result;
    } catch (error) {
      this.logger.warn({ reason: messageOf(error) }, 'The store failed during a change to the catalog');
      await this.resync();
      throw new TidemillError('UNAVAILABLE', `The store failed, so ${doubt}`, { cause: error });
    }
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

  private async fetchUnlessBroken(key: number): Promise<Deployed | undefined> {
    try {
      return await this.shelf.fetch(key);
    } catch (error) {
      // The node must still open, or nobody could deploy a corrected version.
      if (!(error instanceof ModelError)) throw error;
      this.broken.add(key);
      this.logger.error({ definitionKey: key, reason: error.message }, 'A deployed model no longer compiles');
      return undefined;
    }
  }
}
