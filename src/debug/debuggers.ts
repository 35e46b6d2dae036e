// The sessions of a node. They live in memory, and each belongs to the user who opened it.
import { randomUUID } from 'node:crypto';
import type { Catalog } from '../catalog/index.js';
import { sourceOf } from '../model/index.js';
import {
  type DebugCommand,
  type DebugSource,
  type DebugSummary,
  type DebugView,
  type Logger,
  type Principal,
  type Resource,
  TidemillError,
} from '../protocol/index.js';
import type { Ownership, RequestId } from '../runtime/index.js';
import { begin } from './beginning.js';
import { DEBUG_LIMITS, type DebugLimits } from './limits.js';
import type { Models } from './models.js';
import { Requests } from './requests.js';
import { Session } from './session.js';

interface Entry {
  readonly session: Session;
  readonly models: Models;
  readonly files: readonly Resource[];
  readonly requests: Requests<void>;
  readonly expiry: NodeJS.Timeout;
}

export class Debuggers {
  private readonly limits: DebugLimits;
  private readonly entries = new Map<string, Entry>();
  /** Also of sessions that are still being opened, which count towards the limits. */
  private readonly owners = new Map<string, string>();
  private readonly openings = new Requests<string>();

  constructor(
    private readonly parts: {
      readonly catalog: Catalog;
      readonly ownership: Ownership;
      readonly limits?: Partial<DebugLimits>;
    },
  ) {
    this.limits = { ...DEBUG_LIMITS, ...parts.limits };
  }

  async open(
    principal: Principal,
    source: DebugSource,
    logger: Logger,
    request?: RequestId,
  ): Promise<DebugView> {
    const id = await this.openings.once(request, () => this.create(principal, source, logger));
    return this.get(principal, id).view();
  }

  async command(
    principal: Principal,
    id: string,
    command: DebugCommand,
    waitMs: number,
    request?: RequestId,
  ): Promise<DebugView> {
    const { session, requests } = this.entryOf(principal, id);
    await requests.once(request, () => Promise.resolve().then(() => session.command(command)));
    await session.stopped(waitMs);
    return this.get(principal, id).view();
  }

  get(principal: Principal, id: string): Session {
    return this.entryOf(principal, id).session;
  }

  list(principal: Principal): DebugSummary[] {
    return this.idsOf(principal).flatMap((id) => this.entries.get(id)?.session.summary ?? []);
  }

  async xmlOf(
    principal: Principal,
    id: string,
    processId: string | undefined,
  ): Promise<{ processId: string; xml: string }> {
    const { session, models, files } = this.entryOf(principal, id);
    const definition = models.get(session.definitionOf(processId).key);
    const file = models.isOwn(definition) && files.find(({ name }) => name === definition.resourceName);
    return {
      processId: definition.id,
      xml: file ? sourceOf(file) : await this.parts.catalog.sourceOf(definition),
    };
  }

  /** A session that is gone already is no error, so the call can be repeated. */
  end(principal: Principal, id: string): void {
    if (this.owners.get(id) === ownerOf(principal)) this.drop(id);
  }

  close(): void {
    for (const id of this.owners.keys()) this.drop(id);
  }

  private async create(principal: Principal, source: DebugSource, logger: Logger): Promise<string> {
    const { limits } = this;
    if (this.idsOf(principal).length >= limits.sessionsPerUserMax)
      throw new TidemillError(
        'INVALID_STATE',
        `A user can have ${limits.sessionsPerUserMax} debugging sessions: close one first`,
      );
    if (this.owners.size >= limits.sessionsMax)
      throw new TidemillError(
        'RESOURCE_EXHAUSTED',
        `This node has ${limits.sessionsMax} debugging sessions already`,
      );
    const id = randomUUID();
    this.owners.set(id, ownerOf(principal));
    try {
      const { tenant, username } = principal;
      const stepper = await begin({ ...this.parts, limits }, tenant, source);
      const report = (error: unknown): void => logger.error({ err: error, id }, 'A debugging session failed');
      const session = new Session(id, stepper, source.instanceKey ?? null, limits, report);
      const { breakpoints, watches, mocks, resources: files = [] } = source;
      session.command({ kind: 'configure', breakpoints, watches, mocks });
      await session.stopped(limits.waitMsMax);
      if (!this.owners.has(id)) throw new TidemillError('UNAVAILABLE', 'This node is closing');
      const expiry = setTimeout(() => this.drop(id), limits.idleMs).unref();
      this.entries.set(id, {
        session,
        models: stepper.sandbox.definitions,
        files,
        requests: new Requests(),
        expiry,
      });
      const { processId, copyOf } = session.summary;
      logger.info({ id, tenant, username, processId, copyOf }, 'Opened a debugging session');
      return id;
    } catch (error) {
      this.drop(id);
      throw error;
    }
  }

  private idsOf(principal: Principal): string[] {
    return [...this.owners].flatMap(([id, owner]) => (owner === ownerOf(principal) ? id : []));
  }

  private entryOf(principal: Principal, id: string): Entry {
    const entry = this.entries.get(id);
    if (!entry || this.owners.get(id) !== ownerOf(principal))
      throw new TidemillError('NOT_FOUND', `There is no debugging session ${id}. It may have expired`);
    entry.expiry.refresh();
    return entry;
  }

  private drop(id: string): void {
    const entry = this.entries.get(id);
    entry?.session.close();
    clearTimeout(entry?.expiry);
    this.entries.delete(id);
    this.owners.delete(id);
  }
}

function ownerOf({ tenant, username }: Principal): string {
  return `${tenant}\0${username}`;
}
