// What a change to the organisation may not do to access, by whichever way it comes: a user, a group or an import.
import type { Member } from '../org/index.js';
import { type Principal, TidemillError } from '../protocol/index.js';
import type { Accounts } from './accounts.js';
import { isAdministrator } from './built-in-roles.js';
import { checkMayManage, type Core } from './core.js';
import type { Roles } from './roles.js';

export async function guardMembers(
  { core, roles, accounts }: { core: Core; roles: Roles; accounts: Accounts },
  tenant: string,
  membersAfter: Iterable<Member>,
  by: Principal,
): Promise<void> {
  const changedRoles = new Set<string>();
  const readdressed: string[] = [];
  const [adminsBefore, adminsAfter]: [Member[], Member[]] = [[], []];
  for (const after of membersAfter) {
    const before = core.directory.member(tenant, after.username);
    for (const role of after.roles) if (!before?.roles.has(role)) changedRoles.add(role);
    for (const role of before?.roles ?? []) if (!after.roles.has(role)) changedRoles.add(role);
    if (before && before.email !== after.email) readdressed.push(after.username);
    if (before && isAdministrator(before)) adminsBefore.push(before);
    if (isAdministrator(after)) adminsAfter.push(after);
  }
  roles.checkMayAssign(by, changedRoles);
  // Until a member is linked, whoever owns their address at the OpenID provider can sign in as them.
  for (const username of await accounts.foundByAddress(tenant, readdressed)) {
    if (core.authority.require(by).can('access.manage')) checkMayManage(core, by, username);
    else {
      const reason = `'${username}' signs in by their email address, so changing it needs the permission 'access.manage'`;
      throw new TidemillError('FORBIDDEN', reason);
    }
  }
  if (changedRoles.size + readdressed.length > 0)
    await accounts.checkAdministratorStays(tenant, adminsBefore, adminsAfter);
}
