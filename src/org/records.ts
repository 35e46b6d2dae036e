// What is stored of an organisation. A record is never changed, only replaced.
import type { OrganisationRecordType, UnitKind } from '../protocol/index.js';

export type RecordType = OrganisationRecordType;

/** Each refers only to its own type and to earlier ones. */
export const RECORD_TYPES = ['unit', 'position', 'group', 'user'] as const;

export interface Named {
  readonly id: string;
  readonly name: string;
  readonly isWrittenOff: boolean;
}

export interface UnitRecord extends Named {
  readonly kind: UnitKind;
  readonly parent: string | null;
}

export interface GroupRecord extends Named {
  readonly roles: readonly string[];
}

export interface PositionRecord extends GroupRecord {
  readonly unit: string;
  readonly isHead: boolean;
}

export interface LeaveRecord {
  readonly from: number | null;
  readonly until: number | null;
  readonly deputy: string | null;
}

export interface UserRecord extends GroupRecord {
  readonly email: string | null;
  readonly duty: string | null;
  readonly groups: readonly string[];
  readonly positions: readonly string[];
  readonly units: readonly string[];
  readonly manager: string | null;
  readonly leave: LeaveRecord | null;
}

export interface Records {
  unit: UnitRecord;
  position: PositionRecord;
  group: GroupRecord;
  user: UserRecord;
}

export type RecordMaps = { readonly [Type in RecordType]: Map<string, Records[Type]> };

export type Patch<Type extends RecordType> = {
  readonly [Name in keyof Records[Type]]?: Records[Type][Name] | undefined;
};

/** The list in which a user names each type. */
export const MEMBERSHIPS = [
  ['unit', 'units'],
  ['position', 'positions'],
  ['group', 'groups'],
] as const;

export const DEFAULTS: { readonly [Type in RecordType]: Omit<Records[Type], keyof Named> } = {
  unit: { kind: 'department', parent: null },
  position: { unit: '', isHead: false, roles: [] },
  group: { roles: [] },
  user: {
    email: null,
    duty: null,
    roles: [],
    groups: [],
    positions: [],
    units: [],
    manager: null,
    leave: null,
  },
};

export function emptyMaps(): RecordMaps {
  return { unit: new Map(), position: new Map(), group: new Map(), user: new Map() };
}

export const byId = (a: Named, b: Named): number => (a.id < b.id ? -1 : Number(a.id > b.id));

export const hasEnded = ({ until }: LeaveRecord, now: number): boolean => (until ?? Infinity) <= now;

export function isAway({ leave }: UserRecord, now: number): boolean {
  return leave !== null && (leave.from ?? -Infinity) <= now && !hasEnded(leave, now);
}

/** When their leave next begins or ends. */
export function nextTurn({ leave }: UserRecord, now: number): number {
  return [leave?.from, leave?.until].find((time) => (time ?? now) > now) ?? Infinity;
}
