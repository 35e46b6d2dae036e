// What a set of grants allows.
import {
  DEFAULT_TENANT,
  type Grant,
  type Permission,
  SERVER_PERMISSIONS,
  TidemillError,
} from '../protocol/index.js';

/** Undefined stands for all. */
type Names = ReadonlySet<string> | undefined;

interface Reach {
  readonly processIds: Names;
  readonly jobTypes: Names;
}

const includes = (names: Names, name: string | undefined): boolean =>
  !names || (name !== undefined && names.has(name));

const shared = (a: string[] | undefined, b: string[] | undefined): string[] | undefined =>
  a && b ? a.filter((name) => b.includes(name)) : (a ?? b);

/** One grant for each permission and list of job types, in a fixed order. */
function merged(grants: readonly Grant[]): Grant[] {
  const byKey = new Map<string, Grant>();
  for (const { permission, processIds, jobTypes: types } of grants) {
    const jobTypes = types && [...new Set(types)].sort();
    const key = `${permission} ${jobTypes ? JSON.stringify(jobTypes) : ''}`;
    const earlier = byKey.has(key) ? byKey.get(key)?.processIds : [];
    const all = earlier && processIds && [...new Set([...earlier, ...processIds])].sort();
    byKey.set(key, { permission, ...(all && { processIds: all }), ...(jobTypes && { jobTypes }) });
  }
  return [...byKey.keys()].sort().map((key) => byKey.get(key) as Grant);
}

export class Rights {
  readonly grants: Grant[];
  private readonly whole = new Set<Permission>();
  private readonly limited = new Map<Permission, Reach[]>();

  private constructor(grants: readonly Grant[]) {
    this.grants = merged(grants);
    for (const { permission, processIds, jobTypes } of this.grants) {
      const reach = {
        processIds: processIds && new Set(processIds),
        jobTypes: jobTypes && new Set(jobTypes),
      };
      if (!processIds && !jobTypes) this.whole.add(permission);
      else this.limited.set(permission, [...(this.limited.get(permission) ?? []), reach]);
    }
  }

  static of(tenant: string, grants: readonly Grant[]): Rights {
    const counts = ({ permission }: Grant): boolean =>
      tenant === DEFAULT_TENANT || !SERVER_PERMISSIONS.includes(permission);
    return new Rights(grants.filter(counts));
  }

  /** Without a process or a job type, whether it holds for all of them. */
  can(permission: Permission, processId?: string, jobType?: string): boolean {
    if (this.whole.has(permission)) return true;
    for (const { processIds, jobTypes } of this.limited.get(permission) ?? [])
      if (includes(processIds, processId) && includes(jobTypes, jobType)) return true;
    return false;
  }

  /** Whether it holds for anything at all. */
  has(permission: Permission): boolean {
    return this.whole.has(permission) || this.limited.has(permission);
  }

  /** Whether the jobs of this type may be worked in any process at all. */
  hasJobType(type: string): boolean {
    const reaches = this.limited.get('jobs.work') ?? [];
    return this.whole.has('jobs.work') || reaches.some(({ jobTypes }) => includes(jobTypes, type));
  }

  /** The processes that limited grants of these permissions list. */
  listedFor(permissions: readonly Permission[]): Set<string> {
    const reaches = permissions.flatMap((permission) => this.limited.get(permission) ?? []);
    return new Set(reaches.flatMap(({ processIds = [] }) => [...processIds]));
  }

  /** What both these rights and the scopes allow. */
  within(scopes: readonly Grant[]): Rights {
    const common = this.grants.flatMap(({ permission, processIds, jobTypes }) =>
      scopes
        .filter((scope) => scope.permission === permission)
        .map((scope) => ({
          permission,
          processIds: shared(processIds, scope.processIds),
          jobTypes: shared(jobTypes, scope.jobTypes),
        })),
    );
    return new Rights(
      common.filter((grant) => grant.processIds?.length !== 0 && grant.jobTypes?.length !== 0),
    );
  }

  /** A grant of the other's that goes beyond these rights. */
  lacking({ grants }: Rights): Grant | undefined {
    const all = [undefined];
    return grants.find(
      ({ permission, processIds = all, jobTypes = all }) =>
        !this.whole.has(permission) &&
        !processIds.every((id) => jobTypes.every((type) => this.can(permission, id, type))),
    );
  }

  /** Nobody may hand out, or take over, more than they hold. `whose` begins the refusal's sentence. */
  checkCovers(other: Rights, whose: string): void {
    const grant = this.lacking(other);
    if (grant)
      throw new TidemillError('FORBIDDEN', `${whose} more of '${grant.permission}' than the caller holds`);
  }

  equals(other: Rights): boolean {
    return JSON.stringify(this.grants) === JSON.stringify(other.grants);
  }
}
