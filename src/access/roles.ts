// A tenant's own roles. Who holds them is the directory's matter.
import { type Grant, type Principal, type Role, storableText, TidemillError } from '../protocol/index.js';
import { recordAudit } from '../store/index.js';
import { BUILT_IN_ROLES } from './built-in-roles.js';
import type { Core } from './core.js';
import { ACCESS_LIMITS } from './limits.js';
import { Rights } from './rights.js';

export interface RoleDefinition {
  readonly name: string;
  readonly description?: string | undefined;
  readonly grants: readonly Grant[];
}

export class Roles {
  constructor(private readonly core: Core) {}

  list(tenant: string): Role[] {
    const roles = [...BUILT_IN_ROLES.values(), ...this.core.registry.ownRoles(tenant)];
    return roles.map((role) => ({ ...role, grants: Rights.of(tenant, role.grants).grants }));
  }

  /** Creates or replaces. */
  save(by: Principal, definition: RoleDefinition): Promise<Role> {
    const { registry, authority } = this.core;
    const { tenant } = by;
    const { name } = definition;
    const rights = Rights.of(tenant, definition.grants);
    return registry.change(async (db) => {
      const earlier = this.changeable(by, name);
      const idle = definition.grants.find(({ permission }) => !rights.has(permission));
      if (idle)
        throw new TidemillError('INVALID_ARGUMENT', `'${idle.permission}' counts only in the default tenant`);
      authority.require(by).checkCovers(rights, `The role '${name}' would have`);
      if (!earlier && registry.ownRoles(tenant).length >= ACCESS_LIMITS.rolesPerTenantMax) {
        const message = `A tenant may have ${ACCESS_LIMITS.rolesPerTenantMax} roles: delete one first`;
        throw new TidemillError('INVALID_STATE', message);
      }
      const description = storableText(definition.description ?? earlier?.description ?? '');
      const { grants } = rights;
      const columns = { description, grants: JSON.stringify(grants) };
      await db
        .insertInto('access_role')
        .values({ tenant, name, ...columns })
        .onConflict((conflict) => conflict.columns(['tenant', 'name']).doUpdateSet(columns))
        .execute();
      await recordAudit(db, by, 'role.save', name, { grants, before: earlier?.grants });
      return { name, description, isBuiltIn: false, grants };
    });
  }

  delete(by: Principal, name: string): Promise<void> {
    const { tenant } = by;
    return this.core.registry.change(async (db) => {
      const role = this.changeable(by, name);
      if (!role) throw new TidemillError('NOT_FOUND', `There is no role '${name}'`);
      const holder = this.holderOf(tenant, name);
      if (holder !== undefined)
        throw new TidemillError('INVALID_STATE', `The role '${name}' is still held by ${holder}`);
      await db.deleteFrom('access_role').where('tenant', '=', tenant).where('name', '=', name).execute();
      await recordAudit(db, by, 'role.delete', name, { before: role.grants });
    });
  }

  /** Throws unless the caller may give these roles to somebody, or take them away. */
  checkMayAssign(by: Principal, roles: Iterable<string>): void {
    const { registry, authority } = this.core;
    const rights = authority.require(by);
    for (const name of roles)
      rights.checkCovers(registry.rightsOf(by.tenant, [name]), `The role '${name}' has`);
  }

  private changeable(by: Principal, name: string): Role | undefined {
    if (BUILT_IN_ROLES.has(name))
      throw new TidemillError('INVALID_STATE', `The role '${name}' is built in, and cannot be changed`);
    this.checkMayAssign(by, [name]);
    return this.core.registry.role(by.tenant, name);
  }

  private holderOf(tenant: string, name: string): string | undefined {
    const { directory, registry } = this.core;
    for (const { username, roles, status } of directory.members(tenant))
      if (status !== 'written-off' && roles.has(name)) return `the user '${username}'`;
    const client = registry.clients.find(
      (row) => row.tenant === tenant && (JSON.parse(row.roles) as string[]).includes(name),
    );
    return client && `the client '${client.client_id}'`;
  }
}
