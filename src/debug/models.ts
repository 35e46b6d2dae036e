// The definitions that a session sees: its own files first, then what its tenant has deployed.
import { Catalog, type DecisionVersion, type ProcessVersion } from '../catalog/index.js';
import type { CallableDecision, Resources } from '../engine/index.js';
import type { Binding, Definition } from '../model/index.js';
import type { Resource } from '../protocol/index.js';
import { openMemoryStore } from '../store/index.js';

type Version = ProcessVersion | DecisionVersion;

export class Models implements Resources {
  /** Its own versions, numbered from 1. Two stores give out the same keys, but neither gives out such low ones. */
  private readonly renumbered: readonly Version[];

  private constructor(
    private readonly deployed: Catalog,
    private readonly own?: Catalog,
    private readonly originals: readonly Version[] = [],
  ) {
    this.renumbered = originals.map((version, index) => ({
      ...version,
      key: index + 1,
      keyText: String(index + 1),
    }));
  }

  /** The files are deployed to a store that is thrown away, so they are refused and bound as real ones are. */
  static async open(
    deployed: Catalog,
    tenant: string,
    files: readonly Resource[] | undefined,
  ): Promise<Models> {
    if (!files) return new Models(deployed);
    const store = await openMemoryStore(1);
    let own: Catalog | undefined;
    try {
      const catalog = (own = await Catalog.open(store));
      const { deployments } = await catalog.deploy(tenant, files);
      const versions = deployments.flatMap(({ processDefinition, decisionDefinition }): Version[] => {
        if (processDefinition) return [catalog.get(Number(processDefinition.processDefinitionKey))];
        return decisionDefinition
          ? [catalog.loaded('decision', Number(decisionDefinition.decisionDefinitionKey))]
          : [];
      });
      return new Models(deployed, catalog, versions);
    } finally {
      own?.close();
      await store.close();
    }
  }

  /** Those of its own files, in their order. */
  get processes(): ProcessVersion[] {
    return this.renumbered.filter((version) => version.kind === 'process');
  }

  isOwn({ key }: Definition): boolean {
    return key <= this.renumbered.length;
  }

  get(key: number): ProcessVersion {
    return this.loaded('process', key);
  }

  readonly loaded: Catalog['loaded'] = (kind, key) =>
    key <= this.renumbered.length ? (this.renumbered[key - 1] as never) : this.deployed.loaded(kind, key);

  bindProcess(caller: Definition, id: string, binding: Binding): Definition | undefined {
    return this.bind(caller, binding, (catalog, from) => catalog.bindProcess(from, id, binding));
  }

  bindDecision(caller: Definition, id: string, binding: Binding): CallableDecision | undefined {
    return this.bind(caller, binding, (catalog, from) => catalog.bindDecision(from, id, binding));
  }

  bindForm(caller: Definition, id: string, binding: Binding): { readonly key: number } | undefined {
    return this.bind(caller, binding, (catalog, from) => catalog.bindForm(from, id, binding));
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

  private bind<T extends object>(
    caller: Definition,
    binding: Binding,
    find: (catalog: Catalog, caller: Definition) => T | undefined,
  ): T | undefined {
    const original = this.originals[caller.key - 1] as ProcessVersion | undefined;
    if (binding.kind === 'deployment' && !original) return find(this.deployed, caller);
    const found = this.own && find(this.own, original ?? caller);
    if (found) return (this.renumbered[this.originals.indexOf(found as Version)] as T | undefined) ?? found;
    return binding.kind === 'deployment' ? undefined : find(this.deployed, caller);
  }
}
