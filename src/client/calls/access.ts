import type {
  Account,
  ApiToken,
  BrowserSession,
  CallerProfile,
  ClientSettings,
  NewTenant,
  OAuthClient,
  OwnerQuery,
  PermissionInfo,
  Role,
  RoleInput,
  Tenant,
  TenantChanges,
  TokenOptions,
  WithSecret,
} from '../../protocol/index.js';
import { type Caller, commander } from './caller.js';

export interface AccessCalls {
  /** Who this client is, and what it may do. */
  getCaller(): Promise<CallerProfile>;
  getPermissions(): Promise<PermissionInfo[]>;
  /** The built-in roles, and then the tenant's own. */
  getRoles(): Promise<Role[]>;
  /** Creates or replaces. It holds at once for all who have the role. */
  saveRole(name: string, role: RoleInput): Promise<Role>;
  deleteRole(name: string): Promise<void>;

  getAccounts(): Promise<Account[]>;
  /** A client that has connected with the old password is then refused. */
  changePassword(currentPassword: string, password: string): Promise<void>;
  /** For another user. It ends their browser sessions, and leaves their tokens. */
  setPassword(username: string, password: string): Promise<void>;
  /** `subject` is who the user is at the server's OpenID provider. */
  linkSubject(username: string, subject: string): Promise<void>;
  unlinkSubject(username: string): Promise<void>;

  createToken(name: string, options?: TokenOptions): Promise<ApiToken & WithSecret>;
  getTokens(query?: OwnerQuery): Promise<ApiToken[]>;
  deleteToken(id: string): Promise<void>;
  getBrowserSessions(query?: OwnerQuery): Promise<BrowserSession[]>;
  deleteBrowserSession(id: string): Promise<void>;

  createOAuthClient(clientId: string, settings?: ClientSettings): Promise<OAuthClient & WithSecret>;
  getOAuthClients(): Promise<OAuthClient[]>;
  updateOAuthClient(clientId: string, settings: ClientSettings): Promise<OAuthClient>;
  /** Also revokes the tokens that the old secret got. */
  renewOAuthClientSecret(clientId: string): Promise<OAuthClient & WithSecret>;
  deleteOAuthClient(clientId: string): Promise<void>;

  createTenant(tenant: NewTenant): Promise<Tenant>;
  getTenants(): Promise<Tenant[]>;
  /** Without an id, the caller's own. */
  getTenant(id?: string): Promise<Tenant>;
  updateTenant(id: string, changes: TenantChanges): Promise<Tenant>;
}

export function accessCalls(call: Caller): AccessCalls {
  const command = commander(call);
  return {
    getCaller: () => call('getCaller', {}),
    getPermissions: () => call('getPermissions', {}),
    getRoles: () => call('getRoles', {}),
    saveRole: (name, role) => call('saveRole', { ...role, name }),
    deleteRole: (name) => command('deleteRole', { name }),
    getAccounts: () => call('getAccounts', {}),
    changePassword: (currentPassword, password) => command('changePassword', { currentPassword, password }),
    setPassword: (username, password) => command('setPassword', { username, password }),
    linkSubject: (username, subject) => command('linkSubject', { username, subject }),
    unlinkSubject: (username) => command('unlinkSubject', { username }),
    createToken: (name, options) => call('createToken', { ...options, name }),
    getTokens: (query = {}) => call('getTokens', query),
    deleteToken: (id) => command('deleteToken', { id }),
    getBrowserSessions: (query = {}) => call('getBrowserSessions', query),
    deleteBrowserSession: (id) => command('deleteBrowserSession', { id }),
    createOAuthClient: (clientId, settings) => call('createOAuthClient', { ...settings, clientId }),
    getOAuthClients: () => call('getOAuthClients', {}),
    updateOAuthClient: (clientId, settings) => call('updateOAuthClient', { ...settings, clientId }),
    renewOAuthClientSecret: (clientId) => call('renewOAuthClientSecret', { clientId }),
    deleteOAuthClient: (clientId) => command('deleteOAuthClient', { clientId }),
    createTenant: (tenant) => call('createTenant', tenant),
    getTenants: () => call('getTenants', {}),
    getTenant: (id) => (id === undefined ? call('getOwnTenant', {}) : call('getTenant', { id })),
    updateTenant: (id, changes) => call('updateTenant', { ...changes, id }),
  };
}
