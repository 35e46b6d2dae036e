import type { Binding, Process } from '../model/index.js';
import {
  type CheckOptions,
  type CheckReport,
  type FindContract,
  LIMITS,
  type Logger,
  messageOf,
  type Resource,
  TidemillError,
} from '../protocol/index.js';
import { Mutex, type Store } from '../store/index.js';
import { type Candidate, checksumOf } from './compile-resources.js';
import { findLatest, findRow } from './definition-rows.js';
import type { Reports } from './findings.js';
import { VERSION_LIMITS } from './limits.js';
import type { ProcessVersion } from './shelf.js';

const QUICK: CheckOptions = {
  statesMax: VERSION_LIMITS.quickCheckStatesMax,
  timeoutMs: VERSION_LIMITS.quickCheckMs,
};

export interface CheckedFile extends Resource {
  readonly content: string;
  /** Empty for a file that does not compile. */
  readonly processes: readonly Process[];
}

/** The BPMN files that these came from. Compiling is all the check that the others need. */
export function filesOf(candidates: readonly Candidate[]): CheckedFile[] {
  const files = new Map<string, CheckedFile & { processes: Process[] }>();
  for (const { content, checksum, resourceName, source } of candidates) {
    if (content.kind !== 'process') continue;
    const file = files.get(checksum) ?? { name: resourceName, content: source, processes: [] };
    file.processes.push(content.process);
    files.set(checksum, file);
  }
  return [...files.values()];
}

/** Runs the verifier on what is deployed, saved or released. */
export class Checker {
  /** What is known of a tenant's job types. The registry sets it, as it is built after the catalog. */
  contractsOf: ((tenant: string) => FindContract) | undefined;
  /** A full check may hold its whole bound of states in memory. */
  private readonly turns = new Mutex();
  private waiting = 0;

  constructor(
    private readonly store: Store,
    private readonly logger: Logger,
    private readonly findCalled: (tenant: string, id: string, binding: Binding) => ProcessVersion | undefined,
  ) {}

  /** Checks nothing unless a process has changed, since programs deploy their models at each start. */
  async forDeployment(tenant: string, candidates: readonly Candidate[]): Promise<Reports> {
    for (const { content, checksum } of candidates) {
      if (content.kind !== 'process') continue;
      // If the store is down, the write that follows says so.
      const latest = await findLatest(this.store.reads, { ...content, tenant }).catch(() => undefined);
      if (latest?.checksum !== checksum) return this.quick(tenant, filesOf(candidates));
    }
    return new Map();
  }

  /** Never rejects: a fault of the verifier must not keep anybody from deploying or saving. */
  quick(tenant: string, files: readonly CheckedFile[]): Promise<Reports> {
    return this.run(tenant, files, QUICK).catch((error: unknown) => this.giveUp(error));
  }

  /** After a fault of the verifier there is no report, so that an override can still release the model. */
  forRelease(tenant: string, files: readonly CheckedFile[]): Promise<Reports> {
    return this.full(tenant, files).catch((error: unknown) => {
      if (error instanceof TidemillError && error.code === 'RESOURCE_EXHAUSTED') throw error;
      return this.giveUp(error);
    });
  }

  async report(tenant: string, file: CheckedFile): Promise<CheckReport> {
    return [...(await this.full(tenant, [file])).values()][0] as CheckReport;
  }

  private async full(tenant: string, files: readonly CheckedFile[]): Promise<Reports> {
    if (this.waiting >= VERSION_LIMITS.checksWaitingMax)
      throw new TidemillError('RESOURCE_EXHAUSTED', 'Too many checks are waiting. Try again shortly');
    // The wait counts, so that a queue of hard checks is answered in time too.
    const deadline = performance.now() + VERSION_LIMITS.fullCheckMs;
    this.waiting++;
    try {
      return await this.turns.run(() =>
        this.run(tenant, files, { timeoutMs: Math.max(0, deadline - performance.now()) }),
      );
    } finally {
      this.waiting--;
    }
  }

  private giveUp(error: unknown): Reports {
    this.logger.warn({ reason: messageOf(error) }, 'A model could not be checked');
    return new Map();
  }

  private async run(tenant: string, files: readonly CheckedFile[], options: CheckOptions): Promise<Reports> {
    if (files.length === 0) return new Map();
    // Loaded only now, so that an engine which deploys nothing new does not pay for it.
    const { checkResources } = await import('../verify/index.js');
    const resources = [...files, ...(await this.calledFiles(tenant, files))];
    const reports = await checkResources(resources, options, this.contractsOf?.(tenant));
    return new Map(
      files.map(({ content }, index) => {
        const report = reports[index] as CheckReport;
        // Bindings are the catalog's to resolve, and it refuses one that leads nowhere.
        const problems = report.problems.filter(({ code }) => code !== 'missing-resource');
        return [checksumOf(content), { ...report, problems }];
      }),
    );
  }

  /** A section must not ask for a further lock through a process that it calls, which may be deployed already. */
  private async calledFiles(tenant: string, files: readonly CheckedFile[]): Promise<Resource[]> {
    const processes = files.flatMap((file) => file.processes);
    if (!processes.some(({ elements }) => elements.some(({ locks }) => locks))) return [];
    const ids = new Set(processes.map(({ id }) => id));
    const sources = new Map<string, Resource>();
    for (const { elements } of processes) {
      for (const { behavior } of elements) {
        if (behavior.kind !== 'call' || behavior.call.processId.expression) continue;
        const id = behavior.call.processId.value;
        const called = ids.has(id) ? undefined : this.findCalled(tenant, id, behavior.call.binding);
        if (!called || sources.size >= LIMITS.filesPerDeploymentMax) continue;
        ids.add(id);
        processes.push(called.process);
        const row = await findRow(this.store.reads, called.key);
        if (row) sources.set(row.checksum, { name: row.resource_name, content: row.source });
      }
    }
    return [...sources.values()];
  }
}
