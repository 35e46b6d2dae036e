// The state of one instance. Only `apply` changes it.
import type { Definition, Element } from '../model/index.js';
import {
  formatKey,
  type IncidentType,
  type InstanceState,
  KEYS_PER_BLOCK,
  type Value,
} from '../protocol/index.js';

/** One activation of an element. Tokens form a tree, with the process at its root. */
export class Token {
  variables: Map<string, Value> | undefined = undefined;
  job: Job | undefined = undefined;
  timers: Timer[] | undefined = undefined;
  incident: Incident | undefined = undefined;
  /** For a scope: how many tokens wait at a join, by the index of the flow on which they came. */
  joins: Map<number, number> | undefined = undefined;
  ended = false;
  // A linked list, since a scope may have very many children and they end in any order.
  lastChild: Token | undefined = undefined;
  older: Token | undefined = undefined;
  younger: Token | undefined = undefined;

  constructor(
    readonly id: number,
    readonly element: Element,
    readonly parent: Token | undefined,
    readonly definition: Definition,
  ) {
    if (!parent) return;
    this.older = parent.lastChild;
    if (this.older) this.older.younger = this;
    parent.lastChild = this;
  }

  end(): void {
    this.ended = true;
    if (this.older) this.older.younger = this.younger;
    if (this.younger) this.younger.older = this.older;
    else if (this.parent) this.parent.lastChild = this.older;
    this.older = this.younger = undefined;
  }

  /** Oldest first, as a copy that stays valid while they end. */
  children(): Token[] {
    const children: Token[] = [];
    for (let child = this.lastChild; child; child = child.older) children.push(child);
    return children.reverse();
  }
}

export class Job {
  state: 'ready' | 'leased' | 'backing-off' | 'failed' | 'ended' = 'ready';
  attempt = 0;
  /** The end of the lease or of the back-off. */
  dueAt: number | undefined = undefined;
  /** The client that took the latest lease, or '' for a REST worker. */
  holder = '';

  constructor(
    readonly id: number,
    readonly token: Token,
    readonly type: string,
    public retries: number,
  ) {}
}

export class Timer {
  constructor(
    readonly id: number,
    readonly token: Token,
    readonly dueAt: number,
  ) {}
}

/** The step that resolving an incident tries again. */
export type Retry = 'activate' | 'complete' | 'job';

export class Incident {
  resolutionTime: number | undefined = undefined;

  constructor(
    readonly id: number,
    readonly token: Token,
    readonly errorType: IncidentType,
    readonly message: string,
    readonly retry: Retry,
    readonly jobId: number | undefined,
    readonly creationTime: number,
  ) {}
}

export type Item = Token | Job | Timer | Incident;

export class Instance {
  /** Everything open, by its id within the instance. */
  readonly items = new Map<number, Item>();
  /** Set by the first event, and kept after the end for its variables. */
  root!: Token;
  state: InstanceState = 'ACTIVE';
  /** Of the latest event. */
  time = 0;
  startTime = 0;
  businessId: string | undefined = undefined;
  tags: string[] | undefined = undefined;
  nextId = 0;
  /** Blocks of keys taken after the first. */
  blocks: number[] | undefined = undefined;
  incidentCount = 0;
  /** Whom the next lease goes to. Most instances meet one worker, so leases do not repeat this. */
  worker = '';
  holder = '';
  private readonly idText: string;

  constructor(readonly id: number) {
    this.idText = String(id);
  }

  get key(): string {
    return formatKey(this.idText, 0);
  }

  keyOf(id: number): string {
    if (id < KEYS_PER_BLOCK) return formatKey(this.idText, id);
    return formatKey(this.blocks?.[Math.floor(id / KEYS_PER_BLOCK) - 1] as number, id % KEYS_PER_BLOCK);
  }

  /** The id that a key's parts stand for, if the block is this instance's. */
  idOf(block: number, offset: number): number | undefined {
    if (block === this.id) return offset;
    const index = this.blocks?.indexOf(block) ?? -1;
    return index < 0 ? undefined : (index + 1) * KEYS_PER_BLOCK + offset;
  }
}
