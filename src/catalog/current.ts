import type { EventStart } from '../model/index.js';
import type { Standing, Withheld } from './definition-rows.js';
import type { Deployed, OfKind, ProcessVersion } from './shelf.js';

export interface StartOfProcess {
  readonly definition: ProcessVersion;
  readonly start: EventStart;
}

const nameOf = (...parts: string[]): string => parts.join('\0');

/** Which version each name means at one moment. A change replaces the whole index. */
export class Current {
  private readonly withheld: ReadonlyMap<number, Withheld>;
  private readonly highestKey: number;
  /** By tenant and id, apart from the rest so that a start builds no string. */
  private readonly processes = new Map<string, Map<string, ProcessVersion>>();
  private readonly byName = new Map<string, Deployed>();
  private readonly starts = new Map<string, StartOfProcess[]>();

  /** `versions` are oldest first. */
  constructor(versions: readonly Deployed[], { withheld, highestKey }: Omit<Standing, 'current'>) {
    this.withheld = new Map(withheld.map((row) => [row.key, row]));
    this.highestKey = highestKey;
    for (const version of versions) {
      const { tenant, kind, id, versionTag } = version;
      this.byName
        .set(nameOf(tenant, kind, id, ''), version)
        .set(nameOf(tenant, kind, id, versionTag ?? ''), version);
      if (kind !== 'process') continue;
      this.processes.set(
        tenant,
        (this.processes.get(tenant) ?? new Map<string, ProcessVersion>()).set(id, version),
      );
    }
    for (const definition of this.allProcesses()) {
      for (const start of definition.process.eventStarts) {
        const name = nameOf(definition.tenant, start.kind, 'name' in start ? start.name : '');
        this.starts.set(name, [...(this.starts.get(name) ?? []), { definition, start }]);
      }
    }
  }

  /** A version that was stored after this moment may be only saved, so it does not count yet. */
  isReleased(key: number): boolean {
    return key <= this.highestKey && !this.withheld.has(key);
  }

  /** The newest of the saved and recalled versions that pass the test. */
  findWithheld(test: (row: Withheld) => boolean): Withheld | undefined {
    return [...this.withheld.values()].findLast((row) => row.deleted_time === null && test(row));
  }

  process(tenant: string, id: string): ProcessVersion | undefined {
    return this.processes.get(tenant)?.get(id);
  }

  /** The newest version, or the newest with this tag. */
  find<Kind extends Deployed['kind']>(
    tenant: string,
    kind: Kind,
    id: string,
    tag = '',
  ): OfKind<Kind> | undefined {
    return this.byName.get(nameOf(tenant, kind, id, tag)) as OfKind<Kind> | undefined;
  }

  *allProcesses(): Generator<ProcessVersion> {
    for (const processes of this.processes.values()) yield* processes.values();
  }

  eventStarts(tenant: string, kind: EventStart['kind'], name: string): readonly StartOfProcess[] {
    return this.starts.get(nameOf(tenant, kind, name)) ?? [];
  }
}
