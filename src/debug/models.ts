// The definitions that a session sees: its own files first, then what its tenant has deployed.
import { Catalog, type ProcessVersion } from '../catalog/index.js';
import type { CallableDecision, Resources } from '../engine/index.js';
import type { Binding, Definition } from '../model/index.js';
import type { Resource } from '../protocol/index.js';
import { openMemoryStore } from '../store/index.js';

export class Models implements Resources {
  private constructor(
    private readonly deployed: Catalog,
    private readonly own = deployed,
    private readonly ownKeys: ReadonlySet<number> = new Set(),
    /** Those of its own files, in their order. */
    readonly processes: readonly ProcessVersion[] = [],
  ) {}

  /** The files are deployed to a store that is thrown away, so they are refused and bound as real ones are. */
  static async open(deployed: Catalog, tenant: string, files: readonly Resource[] | undefined): Promise<Models> {
    if (!files) return new Models(deployed);
    const store = await openMemoryStore(1);
    let own: Catalog | undefined;
    try {
      const catalog = (own = await Catalog.open(store));
      const { deployments } = await catalog.deploy(tenant, files);
      const keys = deployments.flatMap(
        ({ processDefinition, decisionDefinition }) =>
          processDefinition?.processDefinitionKey ?? decisionDefinition?.decisionDefinitionKey ?? [],
      );
      const processes = deployments.flatMap(({ processDefinition }) =>
        processDefinition ? catalog.get(Number(processDefinition.processDefinitionKey)) : [],
      );
      return new Models(deployed, catalog, new Set(keys.map(Number)), processes);
    } finally {
      own?.close();
      await store.close();
    }
  }

  isOwn({ key }: Definition): boolean {
    return this.ownKeys.has(key);
  }

  get(key: number): ProcessVersion {
    return this.homeOf(key).get(key);
  }

  readonly loaded: Catalog['loaded'] = (kind, key) => this.homeOf(key).loaded(kind, key);

  bindProcess(caller: Definition, id: string, binding: Binding): Definition | undefined {
    return this.bind(caller, binding, (catalog) => catalog.bindProcess(caller, id, binding));
  }

  bindDecision(caller: Definition, id: string, binding: Binding): CallableDecision | undefined {
    return this.bind(caller, binding, (catalog) => catalog.bindDecision(caller, id, binding));
  }

  bindForm(caller: Definition, id: string, binding: Binding): { readonly key: number } | undefined {
    return this.bind(caller, binding, (catalog) => catalog.bindForm(caller, id, binding));
  }

  /** These, and the processes that they can call. `isOpen` says that an expression may name further ones. */
  reachableFrom(roots: Iterable<Definition>): { definitions: Set<Definition>; isOpen: boolean } {
    const definitions = new Set([...roots, ...this.processes]);
    let isOpen = false;
    for (const caller of definitions) {
      for (const { behavior } of caller.process.elements) {
        if (behavior.kind !== 'call') continue;
        const { processId, binding } = behavior.call;
        const called = !processId.expression && this.bindProcess(caller, processId.value, binding);
        if (called) definitions.add(called);
        isOpen ||= called === false;
      }
    }
    return { definitions, isOpen };
  }

  private homeOf(key: number): Catalog {
    return this.ownKeys.has(key) ? this.own : this.deployed;
  }

  private bind<T>(caller: Definition, binding: Binding, find: (catalog: Catalog) => T | undefined): T | undefined {
    if (binding.kind === 'deployment') return find(this.homeOf(caller.key));
    return find(this.own) ?? find(this.deployed);
  }
}
