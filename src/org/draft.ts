import { isDeepStrictEqual } from 'node:util';
import type { Chart } from './chart.js';
import {
  DEFAULTS,
  emptyMaps,
  MEMBERSHIPS,
  type Patch,
  RECORD_TYPES,
  type Records,
  type RecordType,
  type UserRecord,
} from './records.js';
import { type Heads, Structure } from './structure.js';

export interface Change<Type extends RecordType = RecordType> {
  readonly type: Type;
  readonly before: Records[Type] | undefined;
  readonly after: Records[Type];
}

/** Changes laid over a chart, which stays as it is until they are committed. */
export class Draft extends Structure {
  readonly changed = emptyMaps();
  private knownHeads: Heads | undefined;

  constructor(
    readonly base: Chart,
    readonly now: number,
  ) {
    super();
  }

  find<Type extends RecordType>(type: Type, id: string): Records[Type] | undefined {
    return this.changed[type].get(id) ?? this.base.find(type, id);
  }

  *all<Type extends RecordType>(type: Type): Iterable<Records[Type]> {
    const changed: ReadonlyMap<string, Records[Type]> = this.changed[type];
    for (const record of this.base.all(type)) yield changed.get(record.id) ?? record;
    for (const record of changed.values()) if (!this.base.find(type, record.id)) yield record;
  }

  heads(): Heads {
    return (this.knownHeads ??= this.reachesOthers() ? this.findHeads() : this.base.heads());
  }

  /** Creates the record if need be. What the patch leaves undefined stays as it is. */
  save<Type extends RecordType>(type: Type, id: string, patch: Patch<Type>): void {
    const known = this.find(type, id) ?? { id, name: id, ...DEFAULTS[type], isWrittenOff: false };
    const record = { ...known } as Records[Type];
    for (const name in patch) {
      const value = patch[name];
      if (value !== undefined) record[name] = value;
    }
    const changed: Map<string, Records[Type]> = this.changed[type];
    if (isDeepStrictEqual(record, this.base.find(type, id))) changed.delete(id);
    else changed.set(id, record);
    this.knownHeads = undefined;
  }

  *changes<Type extends RecordType>(type: Type): Iterable<Change<Type>> {
    const changed: ReadonlyMap<string, Records[Type]> = this.changed[type];
    for (const after of changed.values()) yield { type, before: this.base.find(type, after.id), after };
  }

  *allChanges(): Iterable<Change> {
    for (const type of RECORD_TYPES) yield* this.changes(type);
  }

  get size(): number {
    return RECORD_TYPES.reduce((sum, type) => sum + this.changed[type].size, 0);
  }

  /** Whether someone's roles, units or manager may differ although their own record does not. */
  reachesOthers(): boolean {
    for (const [type] of MEMBERSHIPS) for (const { before } of this.changes(type)) if (before) return true;
    const headships = (user: UserRecord | undefined): string =>
      user?.positions.filter((id) => this.find('position', id)?.isHead).join('\n') ?? '';
    for (const { before, after } of this.changes('user')) {
      if (before && before.isWrittenOff !== after.isWrittenOff) return true;
      if (headships(before) !== headships(after)) return true;
    }
    return false;
  }

  /**
   * Carries write-offs through: a unit takes its positions along, people leave a position or group that is written off,
   * and someone who returns does not return to what has gone. A record that was given otherwise is left for the checks.
   */
  settle(): void {
    const isGone = (type: RecordType, id: string): boolean => this.find(type, id)?.isWrittenOff === true;
    const closes = (type: RecordType): boolean =>
      [...this.changes(type)].some(({ after }) => after.isWrittenOff);
    const closedWithUnit = new Set<string>();
    for (const { id, unit, isWrittenOff } of closes('unit') ? this.all('position') : []) {
      if (isWrittenOff || this.changed.position.has(id) || !isGone('unit', unit)) continue;
      this.save('position', id, { isWrittenOff: true });
      closedWithUnit.add(id);
    }
    const users = closes('position') || closes('group') ? this.all('user') : this.changed.user.values();
    for (const user of users) {
      const before = this.base.find('user', user.id);
      if (!before || user.isWrittenOff) continue;
      for (const [type, list] of MEMBERSHIPS) {
        // Nobody loses their place because its unit closes: the checks refuse that.
        const drops = (id: string): boolean =>
          isGone(type, id) &&
          before[list].includes(id) &&
          (before.isWrittenOff || type === 'group' || (type === 'position' && !closedWithUnit.has(id)));
        if (user[list].some(drops))
          this.save('user', user.id, { [list]: user[list].filter((id) => !drops(id)) });
      }
    }
  }
}
