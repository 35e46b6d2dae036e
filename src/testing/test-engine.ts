import type { JobHandler, Mill, PublishOptions, StartOptions } from '../client/index.js';
import { embed } from '../gateway/index.js';
import { parseSchedule } from '../model/index.js';
import {
  DEFAULT_TENANT,
  formatKey,
  type Logger,
  messageOf,
  type Resource,
  SILENT_LOGGER,
  TidemillError,
} from '../protocol/index.js';
import { type Node, openNodeOn } from '../server/index.js';
import { openMemoryStore } from '../store/index.js';
import { addProcess, addReplay, Coverage, type ProcessCoverage } from './coverage.js';
import { Mocks } from './mocks.js';
import { TestInstance } from './test-instance.js';

/** More than one, so that messages cross partitions as they do in production. */
const PARTITION_COUNT = 2;
const TURNS_MAX = 10_000;
const STOPS_MAX = 100_000;

export interface TestEngineOptions {
  /** Deployed together. A string is a path. */
  deploy?: readonly (string | Resource)[];
  /** Where the clock stands. Default the present. */
  now?: Date | number | string;
  /** Gets what this engine's instances have reached when it closes. */
  coverage?: Coverage;
  logger?: Logger;
}

function timeOf(time: Date | number | string): number {
  const ms = new Date(time).getTime();
  if (ms >= 0) return ms;
  throw new TidemillError('INVALID_ARGUMENT', `'${String(time)}' is not a time from 1970 on`);
}

/** The real engine in memory. Its clock stands still, and jobs run only where they are mocked. */
export class TestEngine {
  /** Everything else that an engine can do. */
  readonly mill: Mill;
  readonly #node: Node;
  readonly #mocks: Mocks;
  readonly #coverage: Coverage | undefined;
  #settling: Promise<unknown> = Promise.resolve();
  #closing: Promise<void> | undefined;

  constructor(node: Node, coverage: Coverage | undefined) {
    const { ownership, logger } = node.services;
    this.mill = embed(
      node.sessions,
      { username: 'test', tenant: DEFAULT_TENANT },
      { logger, onClose: () => node.close() },
    );
    this.#node = node;
    this.#mocks = new Mocks(this.mill, ownership);
    this.#coverage = coverage;
  }

  get now(): Date {
    return new Date(this.#node.services.ownership.clock.now());
  }

  /** Answers every job of a type with these variables, or by a handler such as a worker has. Null ends the mock. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- as with `work`, a handler names its own input
  mock(type: string, result: JobHandler<any> | object | null = {}): this {
    this.#mocks.set(type, result);
    return this;
  }

  async start(processId: string, variables?: object, options?: StartOptions): Promise<TestInstance> {
    const { key } = await this.mill.start(processId, variables, options);
    await this.settle();
    return this.#instance(key);
  }

  /** Every instance of a process, oldest first, also those that an event or a call activity started. */
  async instances(processId: string): Promise<TestInstance[]> {
    await this.settle();
    const { items } = await this.mill.searchInstances({
      filter: { processDefinitionId: processId },
      sort: [{ field: 'startDate' }],
      page: { limit: 10_000 },
    });
    return items.map(({ processInstanceKey }) => this.#instance(processInstanceKey));
  }

  async publishMessage(name: string, options?: PublishOptions): Promise<void> {
    await this.settle();
    await this.mill.publishMessage(name, options);
    await this.settle();
  }

  async broadcastSignal(name: string, variables?: object): Promise<void> {
    await this.settle();
    await this.mill.broadcastSignal(name, variables);
    await this.settle();
  }

  /** Takes milliseconds or an ISO 8601 duration. The clock stops at each timer on the way, and the mocks run. */
  async advance(duration: number | string): Promise<void> {
    const now = this.now.getTime();
    let end: number | undefined;
    try {
      end = typeof duration === 'number' ? now + duration : parseSchedule('duration', duration).first(now);
    } catch (error) {
      throw new TidemillError('INVALID_ARGUMENT', `'${duration}' ${messageOf(error)}`);
    }
    await this.advanceTo(end ?? now);
  }

  async advanceTo(time: Date | number | string): Promise<void> {
    const { clock, runtime } = this.#node.services.ownership;
    const end = timeOf(time);
    if (end < clock.now())
      throw new TidemillError(
        'INVALID_ARGUMENT',
        `The clock is at ${this.now.toISOString()}, and cannot go back`,
      );
    await this.settle();
    for (let stops = 0; clock.now() < end; stops++) {
      if (stops === STOPS_MAX)
        throw new TidemillError('INVALID_STATE', `Timers were due ${STOPS_MAX} times on the way`);
      clock.pin(Math.min(end, Math.max(clock.now() + 1, runtime.nextDueAt())));
      await this.settle();
    }
  }

  /** Fires what is due and runs the mocks until nothing moves. Needed only after a call to `mill`. */
  settle(): Promise<void> {
    if (this.#mocks.isCaller) return Promise.resolve();
    const settled = this.#settling.then(async () => {
      for (let turns = 0; turns < TURNS_MAX; turns++) {
        await this.#node.services.ownership.runtime.catchUp();
        if ((await this.#mocks.runReady()) === 0) return;
      }
      throw new TidemillError(
        'INVALID_STATE',
        `The mocks ran ${TURNS_MAX} times in a row: a model seems to loop for ever`,
      );
    });
    this.#settling = settled.catch(() => undefined);
    return settled;
  }

  /** Of this engine alone, for each deployed process. */
  async coverage(): Promise<ProcessCoverage[]> {
    await this.settle();
    return (await this.#record(new Coverage())).report();
  }

  close(): Promise<void> {
    return (this.#closing ??= (async () => {
      try {
        if (this.#coverage) await this.#record(this.#coverage);
      } finally {
        await this.mill.close({ timeoutMs: 0 });
      }
    })());
  }

  #instance(key: string): TestInstance {
    const isElement = (id: string): boolean =>
      [...this.#node.services.catalog.allLatest()].some(({ process }) =>
        process.elements.some((element) => element.id === id),
      );
    return new TestInstance(key, this.mill, () => this.settle(), isElement);
  }

  async #record(coverage: Coverage): Promise<Coverage> {
    const { store, services } = this.#node;
    await services.ownership.runtime.settle();
    for (const { process } of services.catalog.allLatest()) addProcess(coverage, process);
    for (const { id } of await store.reads
      .selectFrom('instance')
      .select('id')
      .where('root_id', 'is', null)
      .execute()) {
      const replay = await services.search.replay(DEFAULT_TENANT, formatKey(id, 0));
      if (replay) addReplay(coverage, replay);
    }
    return coverage;
  }
}

export async function createTestEngine(options: TestEngineOptions = {}): Promise<TestEngine> {
  const { deploy = [], now = Date.now(), coverage, logger = SILENT_LOGGER } = options;
  const time = timeOf(now);
  // Instances stay in memory, where the clock can see their timers.
  const settings = {
    idleMs: Infinity,
    residentCountSoftMax: Infinity,
    residentBytesSoftMax: Infinity,
    forcedCheckpointGapMs: 0,
  };
  const node = await openNodeOn(await openMemoryStore(PARTITION_COUNT), {
    logger,
    clockControl: true,
    connectors: false,
    settings,
  });
  node.services.ownership.clock.pin(time);
  await node.services.ownership.ready;
  const engine = new TestEngine(node, coverage);
  try {
    if (deploy.length > 0) await engine.mill.deploy(deploy);
  } catch (error) {
    await engine.close();
    throw error;
  }
  return engine;
}
