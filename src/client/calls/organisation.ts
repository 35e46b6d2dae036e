import type {
  Group,
  GroupInput,
  ImportOptions,
  ImportReport,
  LeaveInput,
  Position,
  PositionInput,
  Resource,
  Unit,
  UnitInput,
  UnitStatus,
  UnitTree,
  User,
  UserInput,
  UserName,
  UserPage,
  UserQuery,
  WorkEvent,
} from '../../protocol/index.js';
import { type Caller, readResource } from './caller.js';

interface ListOptions {
  /** By default `active`. */
  status?: UnitStatus | 'any';
}

/** A save creates or changes: what it leaves out stays as it is, null clears, and a list replaces the list. */
export interface OrganisationCalls {
  saveUser(user: UserInput): Promise<User>;
  getUser(username: string): Promise<User>;
  /** In the order of their usernames. */
  getUsers(query?: UserQuery): Promise<UserPage>;
  /** Names to delegate to, for anyone who works on tasks. */
  lookUpUsers(text?: string, options?: { limit?: number }): Promise<UserName[]>;
  /** They lose their roles and places until they are reinstated, and keep their name. */
  writeOffUser(username: string): Promise<User>;
  reinstateUser(username: string): Promise<User>;
  /** Replaces any earlier leave. Without a period, it lasts from now until `endLeave`. */
  setLeave(username: string, leave?: LeaveInput): Promise<User>;
  endLeave(username: string): Promise<User>;
  /** Newest first. */
  getWorkHistory(username: string): Promise<WorkEvent[]>;

  saveUnit(unit: UnitInput): Promise<Unit>;
  getUnit(id: string): Promise<Unit>;
  getUnits(options?: ListOptions): Promise<Unit[]>;
  /** Refused while people or units are in it. Its positions are written off with it. */
  writeOffUnit(id: string): Promise<Unit>;
  reinstateUnit(id: string): Promise<Unit>;

  savePosition(position: PositionInput): Promise<Position>;
  getPosition(id: string): Promise<Position>;
  getPositions(options?: ListOptions): Promise<Position[]>;
  /** Its holders leave it. */
  writeOffPosition(id: string): Promise<Position>;
  reinstatePosition(id: string): Promise<Position>;

  saveGroup(group: GroupInput): Promise<Group>;
  getGroup(id: string): Promise<Group>;
  getGroups(options?: ListOptions): Promise<Group[]>;
  /** Its members leave it. */
  writeOffGroup(id: string): Promise<Group>;
  reinstateGroup(id: string): Promise<Group>;

  /** The top units, or the one named, with everything below. */
  getOrganisationTree(unit?: string): Promise<UnitTree[]>;
  /** All or nothing: a bad row makes it throw, and a preview lists every one. A string is a path. */
  importOrganisation(file: string | Resource, options?: ImportOptions): Promise<ImportReport>;
  /** Gives the text of a file that `importOrganisation` reads. */
  exportOrganisation(format?: 'csv' | 'json'): Promise<string>;
}

export function organisationCalls(call: Caller): OrganisationCalls {
  return {
    saveUser: (user) => call('saveUser', user),
    getUser: (username) => call('getUser', { username }),
    getUsers: (query = {}) => call('getUsers', query),
    lookUpUsers: (text, options) => call('lookUpUsers', { ...options, text }),
    writeOffUser: (username) => call('writeOffUser', { username }),
    reinstateUser: (username) => call('reinstateUser', { username }),
    setLeave: (username, leave) => call('setLeave', { ...leave, username }),
    endLeave: (username) => call('endLeave', { username }),
    getWorkHistory: (username) => call('getWorkHistory', { username }),
    saveUnit: (unit) => call('saveUnit', unit),
    getUnit: (id) => call('getUnit', { id }),
    getUnits: (options = {}) => call('getUnits', options),
    writeOffUnit: (id) => call('writeOffUnit', { id }),
    reinstateUnit: (id) => call('reinstateUnit', { id }),
    savePosition: (position) => call('savePosition', position),
    getPosition: (id) => call('getPosition', { id }),
    getPositions: (options = {}) => call('getPositions', options),
    writeOffPosition: (id) => call('writeOffPosition', { id }),
    reinstatePosition: (id) => call('reinstatePosition', { id }),
    saveGroup: (group) => call('saveGroup', group),
    getGroup: (id) => call('getGroup', { id }),
    getGroups: (options = {}) => call('getGroups', options),
    writeOffGroup: (id) => call('writeOffGroup', { id }),
    reinstateGroup: (id) => call('reinstateGroup', { id }),
    getOrganisationTree: (unit) => call('getOrganisationTree', { unit }),
    importOrganisation: async (file, options) => {
      const { content } = await readResource(file);
      const given =
        typeof content === 'string' ? { text: content } : { base64: Buffer.from(content).toString('base64') };
      return call('importOrganisation', { ...options, ...given });
    },
    exportOrganisation: async (format) => (await call('exportOrganisation', { format })).text,
  };
}
