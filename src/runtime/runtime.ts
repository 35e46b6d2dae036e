import * as engine from '../engine/index.js';
import { type Event, Incident, type Item, Job, type Refusal, type Run, Token } from '../engine/index.js';
import type { Definition } from '../model/index.js';
import {
  type ActivatedJob,
  type FinishedInstance,
  parseKey,
  type StartedInstance,
  TidemillError,
  type Variables,
} from '../protocol/index.js';
import { Alarms } from './alarms.js';
import { Checkpointer } from './checkpointer.js';
import { Committer } from './committer.js';
import { Dispatcher } from './dispatcher.js';
import { Endings, type EndOptions } from './endings.js';
import type { Environment } from './environment.js';
import { Executor } from './executor.js';
import type { Consumer } from './job-queue.js';
import { type Activation, LongPoll } from './long-poll.js';
import type { Partition } from './partition.js';
import { refuse, replied, type Reply } from './reply.js';
import { Residence } from './residence.js';
import type { Resident } from './resident.js';
import { Starter, type StartRequest } from './starter.js';

const LEASE_PAGE_SIZE = 500;

export interface Gauges {
  residentInstances: number;
  readyJobs: number;
  unwrittenBytes: number;
  workers: number;
}

interface Kind<T extends Item> {
  readonly type: abstract new (...parameters: never[]) => T;
  readonly name: string;
}

const JOB: Kind<Job> = { type: Job, name: 'job' };
const INCIDENT: Kind<Incident> = { type: Incident, name: 'incident' };
const PROCESS_INSTANCE: Kind<Token> = { type: Token, name: 'process instance' };
const ELEMENT_INSTANCE: Kind<Token> = { type: Token, name: 'process or element instance' };

/**
 * The partitions that a node holds under one claim. If the store fails, the whole runtime is dropped and
 * another is recovered, so nothing here has to undo anything. Every reply waits for the commit of what it saw.
 */
export class Runtime {
  private readonly committer: Committer;
  private readonly executor: Executor;
  private readonly residence: Residence;
  private readonly dispatcher: Dispatcher;
  private readonly alarms: Alarms;
  private readonly endings: Endings;
  private readonly starter: Starter;
  private readonly checkpointer: Checkpointer;
  private readonly polls = new Set<LongPoll>();
  private readonly stopListeners = new Set<() => void>();
  private draining = false;
  private failure: TidemillError | undefined;

  constructor(
    private readonly environment: Environment,
    partitions: readonly Partition[],
  ) {
    const committer = (this.committer = new Committer(environment));
    const executor = (this.executor = new Executor(environment, committer, {
      changed: (resident, run) => this.changed(resident, run),
      broken: (resident) => {
        // An instance whose start threw was never added, and is simply forgotten.
        if (resident.records.length > 0 || resident.chunkCount > 0 || resident.writing) {
          residence.repair(resident, this.checkpointer.written);
        }
      },
    }));
    const residence = (this.residence = new Residence(environment, partitions, {
      arrived: (resident) => {
        this.alarms.arrived(resident);
        this.dispatcher.arrived(resident);
      },
      leaving: (resident) => {
        this.alarms.leaving(resident);
        this.dispatcher.leaving(resident);
      },
    }));
    this.dispatcher = new Dispatcher(environment, committer, executor, residence);
    this.alarms = new Alarms(environment, executor, residence);
    this.endings = new Endings(committer);
    this.starter = new Starter(environment, committer, executor, partitions, (definition) =>
      this.overload(definition),
    );
    this.checkpointer = new Checkpointer(environment, committer, residence, () => {
      residence.passivate();
      this.dispatcher.compact();
    });
    for (const resident of [...residence.all()]) residence.add(resident);
  }

  start(request: StartRequest, reply: Reply<StartedInstance>): void {
    if (this.failure) return refuse(reply, this.failure);
    this.committer.flushIfFull();
    this.starter.start(request, reply);
  }

  /** Gives a function that stops the wait, after which `reply` may never be called. */
  awaitEnd(tenant: string, key: string, options: EndOptions, reply: Reply<FinishedInstance>): () => void {
    const waiter = { options, reply };
    let id: number | undefined;
    let stopped = false;
    this.find(tenant, key, (error, resident) => {
      if (error) return refuse(reply, error);
      if (resident?.instance.key !== key) {
        return this.answer(reply, new TidemillError('NOT_FOUND', `There is no process instance ${key}`));
      }
      if (this.endings.count >= this.environment.settings.waitersMax) {
        return refuse(reply, new TidemillError('RESOURCE_EXHAUSTED', 'Too many callers wait for results'));
      }
      id = resident.instance.id;
      if (!stopped) this.endings.add(resident.instance, waiter);
    });
    return () => {
      stopped = true;
      if (id !== undefined) this.endings.remove(id, waiter);
    };
  }

  cancelInstance(tenant: string, key: string, reply: Reply<undefined>): void {
    this.command(tenant, key, PROCESS_INSTANCE, engine.cancelInstance, reply);
  }

  setVariables(
    tenant: string,
    key: string,
    variables: Variables,
    local: boolean,
    reply: Reply<undefined>,
  ): void {
    this.command(
      tenant,
      key,
      ELEMENT_INSTANCE,
      (run, token) => engine.setVariables(run, token, variables, local),
      reply,
    );
  }

  resolveIncident(tenant: string, key: string, reply: Reply<undefined>): void {
    this.command(tenant, key, INCIDENT, engine.resolveIncident, reply);
  }

  completeJob(tenant: string, key: string, variables: Variables, reply: Reply<undefined>): void {
    const complete = (run: Run, job: Job): Refusal => {
      const refusal = engine.completeJob(run, job, variables);
      if (!refusal) this.environment.counters.jobsCompleted++;
      return refusal;
    };
    this.command(tenant, key, JOB, complete, reply);
  }

  failJob(tenant: string, key: string, failure: engine.JobFailure, reply: Reply<undefined>): void {
    const fail = (run: Run, job: Job): Refusal => {
      const refusal = engine.failJob(run, job, failure);
      if (!refusal) this.environment.counters.jobsFailed++;
      return refusal;
    };
    this.command(tenant, key, JOB, fail, reply);
  }

  throwJobError(tenant: string, key: string, error: engine.JobError, reply: Reply<undefined>): void {
    this.command(tenant, key, JOB, (run, job) => engine.throwJobError(run, job, error), reply);
  }

  updateJob(tenant: string, key: string, changes: engine.JobChanges, reply: Reply<undefined>): void {
    this.command(tenant, key, JOB, (run, job) => engine.updateJob(run, job, changes), reply);
  }

  releaseJob(tenant: string, key: string, attempt: number, reply: Reply<undefined>): void {
    this.command(tenant, key, JOB, (run, job) => engine.releaseJob(run, job, attempt), reply);
  }

  subscribe(consumer: Consumer): void {
    this.dispatcher.subscribe(consumer);
  }

  grant(consumer: Consumer, credit: number): void {
    this.dispatcher.grant(consumer, credit);
  }

  /** Replies after the consumer has been given every job that was leased to it. */
  unsubscribe(consumer: Consumer, reply?: Reply<undefined>): void {
    this.dispatcher.unsubscribe(consumer);
    if (reply) this.committer.after(reply);
  }

  activateJobs(activation: Activation): Promise<ActivatedJob[]> {
    return replied((reply) => {
      if (this.failure) return refuse(reply, this.failure);
      if (this.draining || this.polls.size >= this.environment.settings.queueLengthMax) {
        const reason = this.draining ? 'The node is shutting down' : 'Too many workers wait for jobs';
        return refuse(reply, new TidemillError('RESOURCE_EXHAUSTED', reason));
      }
      const poll: LongPoll = new LongPoll(activation, this.dispatcher, (error, jobs) => {
        this.polls.delete(poll);
        if (!activation.signal.aborted) return reply(error, jobs);
        for (const { key, attempt } of jobs)
          this.releaseJob(activation.tenant, key, attempt, () => undefined);
        reply(error, []);
      });
      this.polls.add(poll);
      poll.begin();
    });
  }

  /** Gives back the jobs leased to a client that it does not hold, because their delivery was lost. */
  async releaseLeases(tenant: string, holder: string, held: ReadonlySet<string>): Promise<void> {
    const release = (resident: Resident): void => {
      const { instance } = resident;
      for (const job of [...instance.items.values()]) {
        if (!(job instanceof Job) || job.state !== 'leased' || job.holder !== holder) continue;
        if (resident.tenant !== tenant || held.has(instance.keyOf(job.id))) continue;
        this.executor.execute(resident, (run) => engine.releaseJob(run, job, job.attempt));
      }
    };
    for (const resident of this.residence.all()) if (resident.status === 'ready') release(resident);
    for (let afterId: number | undefined = 0; afterId !== undefined;) {
      const ids: number[] = await this.environment.store.findWaiting(
        { tenant, kind: 'lease', name: holder },
        afterId,
        LEASE_PAGE_SIZE,
      );
      await this.residence.wake(ids, release);
      afterId = ids[LEASE_PAGE_SIZE - 1];
    }
  }

  /** The events of the instance that has this key, or has something with this key. */
  async readHistory(tenant: string, key: string): Promise<{ id: number; events: Event[] } | undefined> {
    const read = async (resident: Resident): Promise<{ id: number; events: Event[] }> => {
      const events = await this.residence.history(resident);
      await this.environment.definitions.load(engine.definitionKeysOf(events));
      return { id: resident.instance.id, events };
    };
    const history = await replied<ReturnType<typeof read> | undefined>((reply) =>
      this.find(tenant, key, (error, resident) => reply(error, resident && read(resident))),
    );
    await this.committer.settled();
    return history;
  }

  /** Resolves after the replies to every command that has run. */
  async committed(): Promise<void> {
    await this.committer.settled();
  }

  /** Resolves when the store's tables hold every write that was acknowledged before the call. */
  async settle(): Promise<void> {
    await replied<undefined>((reply) => this.checkpointer.force(reply));
  }

  /** Refuses starts and hands out no more jobs. Results still apply. */
  drain(): void {
    this.draining = true;
    this.dispatcher.pause();
    for (const poll of this.polls) poll.end();
  }

  gauges(): Gauges {
    const queues = [...this.dispatcher.queues()];
    return {
      residentInstances: this.residence.count,
      readyJobs: queues.reduce((sum, { size }) => sum + size, 0),
      unwrittenBytes: this.residence.unwrittenBytes,
      workers: queues.reduce((sum, { consumers }) => sum + consumers.length, 0),
    };
  }

  /** The listener is called before any reply fails. Gives a function that removes it. */
  onStop(listener: () => void): () => void {
    this.stopListeners.add(listener);
    return () => this.stopListeners.delete(listener);
  }

  /** Fails everything that waits. Nothing more is written. */
  stop(failure: TidemillError): void {
    if (this.failure) return;
    this.failure = failure;
    this.dispatcher.pause();
    this.alarms.stop();
    for (const listener of this.stopListeners) listener();
    for (const poll of this.polls) poll.fail(failure);
    for (const part of [this.committer, this.residence, this.starter, this.endings, this.checkpointer])
      part.stop(failure);
  }

  private answer<T>(reply: Reply<T>, refusal: TidemillError): void {
    this.committer.after((error) => refuse(reply, error ?? refusal));
  }

  /** Another tenant's instance is as good as none. */
  private find(tenant: string, key: string, reply: Reply<Resident | undefined>): void {
    const parts = parseKey(key);
    if (!parts) return reply(this.failure, undefined);
    this.residence.use(parts.block, (error, resident) =>
      reply(error, resident?.tenant === tenant ? resident : undefined),
    );
  }

  private command<T extends Item>(
    tenant: string,
    key: string,
    kind: Kind<T>,
    command: (run: Run, item: T) => Refusal,
    reply: Reply<undefined>,
  ): void {
    this.committer.flushIfFull();
    const { block = 0, offset = 0 } = parseKey(key) ?? {};
    this.residence.use(block, (error, resident) => {
      if (error) return refuse(reply, error);
      const item =
        resident?.tenant === tenant &&
        resident.instance.items.get(resident.instance.idOf(block, offset) ?? -1);
      if (!resident || !(item instanceof kind.type)) {
        return this.answer(
          reply,
          new TidemillError('NOT_FOUND', `There is no active ${kind.name} ${key.slice(0, 30)}`),
        );
      }
      if (this.residence.unwrittenBytes > 4 * this.environment.settings.unwrittenBytesMax) {
        return refuse(reply, new TidemillError('RESOURCE_EXHAUSTED', 'The store is behind'));
      }
      const refusal = this.executor.execute(resident, (run) => command(run, item));
      if (refusal) this.answer(reply, refusal);
      else this.committer.after(reply);
    });
  }

  /** What a command's events ask of the runtime. */
  private changed(resident: Resident, run: Run): void {
    const { instance, partition } = resident;
    const { counters, settings } = this.environment;
    if (instance.blocks) this.residence.addBlocks(resident);
    if (partition.journal.writer.length > settings.unwrittenBytesMax / 8) this.checkpointer.hurry();
    for (const incident of run.changedIncidents ?? []) {
      (resident.changedIncidents ??= []).push(incident);
      if (incident.resolutionTime !== undefined) continue;
      counters.incidentsRaised++;
      const { errorType, token } = incident;
      const fields = {
        incidentKey: instance.keyOf(incident.id),
        processInstanceKey: instance.key,
        errorType,
      };
      this.environment.logger.warn({ ...fields, elementId: token.element.id }, 'Incident');
    }
    if (instance.state !== 'ACTIVE') {
      if (instance.state === 'COMPLETED') counters.instancesCompleted++;
      else counters.instancesTerminated++;
      this.alarms.clear(resident);
      this.endings.notify(instance);
      return;
    }
    if (run.changedIncidents) this.endings.notify(instance);
    this.alarms.set(resident, run.dueAt);
    if (run.readyJobs) for (const job of run.readyJobs) this.dispatcher.offer(resident, job);
  }

  /** Finishing work goes before starting work: these limits stop starts long before any other command. */
  private overload(definition: Definition): string | undefined {
    const { settings } = this.environment;
    if (this.draining) return 'the node is shutting down';
    if (this.committer.queueLength >= settings.queueLengthMax) return 'too many commands wait for the store';
    if (
      this.residence.unwrittenBytes > settings.unwrittenBytesMax ||
      this.residence.count >= settings.residentCountMax
    ) {
      this.checkpointer.hurry();
      return 'checkpoints are behind';
    }
    const type = this.dispatcher.congestedType(definition);
    return type === undefined ? undefined : `${settings.backlogMax} jobs of type '${type}' wait for a worker`;
  }
}
