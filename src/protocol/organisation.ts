export type UnitKind = 'organisation' | 'division' | 'department' | 'project-team';
export type UnitStatus = 'active' | 'written-off';
export type WorkStatus = UnitStatus | 'on-leave';

/** In a save, a member that is left out stays as it is, null clears it, and a list replaces the list. */
type Changes<T> = { [Name in keyof T]?: T[Name] | undefined };

export interface Leave {
  /** Null has begun already. */
  from: string | null;
  /** The first moment back. Null lasts until it is ended. */
  until: string | null;
  deputy: string | null;
}

interface UserFields {
  displayName: string;
  email: string | null;
  /** A job title or responsibility. */
  duty: string | null;
  roles: string[];
  groups: string[];
  positions: string[];
  units: string[];
  /** Overrides the manager that the tree gives. */
  manager: string | null;
}

export interface User extends UserFields {
  username: string;
  status: WorkStatus;
  /** Present or planned. */
  leave: Leave | null;
  /** What follows from their groups, their positions and the tree. */
  effective: { roles: string[]; units: string[]; manager: string | null };
}

export type UserInput = { username: string; password?: string | undefined } & Changes<UserFields>;

/** As much as a colleague may see. */
export interface UserName extends Pick<User, 'username' | 'displayName' | 'duty' | 'status'> {
  /** While they are on leave. */
  deputy: string | null;
}

export interface Unit {
  id: string;
  name: string;
  kind: UnitKind;
  parent: string | null;
  status: UnitStatus;
}

export interface Position {
  id: string;
  name: string;
  unit: string;
  isHead: boolean;
  roles: string[];
  status: UnitStatus;
}

export interface Group {
  id: string;
  name: string;
  roles: string[];
  status: UnitStatus;
}

export type UnitInput = { id: string } & Changes<Omit<Unit, 'id' | 'status'>>;
export type PositionInput = { id: string } & Changes<Omit<Position, 'id' | 'status'>>;
export type GroupInput = { id: string } & Changes<Omit<Group, 'id' | 'status'>>;

/** A date alone is a day in UTC, and as `until` it is the last day away. */
export type LeaveInput = Changes<Leave>;

export interface UnitTree extends Unit {
  head: string | null;
  /** In the unit itself, and in it or anywhere below. */
  userCount: number;
  totalUserCount: number;
  /** `holders` has the first few. */
  positions: (Position & { holderCount: number; holders: string[] })[];
  units: UnitTree[];
}

/** How someone stood after a change, with the names of that time. */
export interface WorkEvent {
  date: string;
  event: 'joined' | 'moved' | 'left' | 'rejoined' | 'leave-set' | 'leave-ended';
  by: string;
  duty: string | null;
  units: { id: string; name: string }[];
  positions: { id: string; name: string }[];
  manager: string | null;
  leave: Leave | null;
}

export type UserQuery = Changes<{
  /** Words that are all in the username, name, email or duty, whatever their case and accents. */
  text: string;
  /** By default, all but those who are written off. */
  status: WorkStatus | 'any';
  /** In it or anywhere below. */
  unit: string;
  position: string;
  group: string;
  role: string;
  manager: string;
  limit: number;
  after: string;
}>;

export interface UserPage {
  items: User[];
  /** `endCursor` is the next page's `after`, and null on the last page. */
  page: { totalItems: number; endCursor: string | null };
}

export type OrganisationRecordType = 'unit' | 'position' | 'group' | 'user';

export type ImportOptions = Changes<{
  /** By default, by the first character. */
  format: 'csv' | 'json';
  encoding: string;
  delimiter: string;
  headerLine: number;
  /** Columns to pass over. Any other unknown one is refused. */
  ignoreColumns: string[];
  preview: boolean;
  /** Writes off what the file does not list, of each type that it has rows of. Never the caller. */
  writeOffMissing: boolean;
}>;

export interface ImportChange {
  action: 'add' | 'change' | 'write-off' | 'reinstate';
  type: OrganisationRecordType;
  id: string;
  /** Null for what the file does not list. */
  line: number | null;
  fields: { name: string; before: unknown; after: unknown }[];
}

export interface ImportProblem {
  /** Null when no one row is the cause. */
  line: number | null;
  message: string;
}

export interface ImportReport {
  /** False for a preview, which is the only report that can have problems. */
  isApplied: boolean;
  counts: { added: number; changed: number; writtenOff: number; reinstated: number; unchanged: number };
  /** Write-offs first. A very long list is cut, and `counts` is not. */
  changes: ImportChange[];
  problemCount: number;
  problems: ImportProblem[];
  /** Lines above the header that were passed over. */
  titleLines: number[];
}

type Listing = Changes<{ status: UnitStatus | 'any' }>;

export interface OrganisationOperations {
  saveUser(input: UserInput): User;
  getUser(input: { username: string }): User;
  getUsers(input: UserQuery): UserPage;
  lookUpUsers(input: Pick<UserQuery, 'text' | 'limit'>): UserName[];
  writeOffUser(input: { username: string }): User;
  reinstateUser(input: { username: string }): User;
  setLeave(input: { username: string } & LeaveInput): User;
  endLeave(input: { username: string }): User;
  getWorkHistory(input: { username: string }): WorkEvent[];
  saveUnit(input: UnitInput): Unit;
  getUnit(input: { id: string }): Unit;
  getUnits(input: Listing): Unit[];
  writeOffUnit(input: { id: string }): Unit;
  reinstateUnit(input: { id: string }): Unit;
  savePosition(input: PositionInput): Position;
  getPosition(input: { id: string }): Position;
  getPositions(input: Listing): Position[];
  writeOffPosition(input: { id: string }): Position;
  reinstatePosition(input: { id: string }): Position;
  saveGroup(input: GroupInput): Group;
  getGroup(input: { id: string }): Group;
  getGroups(input: Listing): Group[];
  writeOffGroup(input: { id: string }): Group;
  reinstateGroup(input: { id: string }): Group;
  /** Give the file as `text`, or as `base64` if its encoding is in doubt. */
  importOrganisation(input: ImportOptions & Changes<{ text: string; base64: string }>): ImportReport;
  exportOrganisation(input: Changes<{ format: 'csv' | 'json' }>): { format: 'csv' | 'json'; text: string };
  getOrganisationTree(input: { unit?: string | undefined }): UnitTree[];
}
