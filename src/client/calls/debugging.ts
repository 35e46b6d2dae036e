import {
  type Breakpoint,
  type DebugCommand,
  type DebugSource,
  type DebugSummary,
  type DebugView,
  type HistoryEntry,
  type JobMock,
  type Resource,
  toVariables,
  type Watch,
} from '../../protocol/index.js';
import { type Caller, readResources } from './caller.js';

export interface DebugCalls {
  /** Opens a sandbox, paused before its first move. A string is the id of a deployed process, and a file a path. */
  debug(source: string | DebugSource<object, string | Resource>): Promise<DebugSession>;
  /** The caller's own. */
  getDebugSessions(): Promise<DebugSummary[]>;
  getDebugSession(id: string): Promise<DebugSession>;
}

type Answer = Promise<DebugView>;

/** `at` is a key from the view, an element's id or a job's type. A refused call has changed nothing. */
export class DebugSession {
  readonly id: string;
  /** As of the latest answer. */
  view: DebugView;
  readonly #call: Caller;

  constructor(call: Caller, view: DebugView) {
    this.#call = call;
    this.id = view.id;
    this.view = view;
  }

  /** Any of the calls below, as data. After `waitMs`, a long run is answered with the status `running`. */
  async send(command: DebugCommand<object>, { waitMs }: { waitMs?: number } = {}): Answer {
    const input = { id: this.id, command: toVariables(command) as DebugCommand, waitMs };
    return (this.view = await this.#call('commandDebugSession', input));
  }

  async refresh(): Answer {
    return (this.view = await this.#call('getDebugSession', { id: this.id }));
  }

  /** Takes one token to its next element. Default the token whose turn it is. */
  step(at?: string): Answer {
    return this.send({ kind: 'step', at });
  }

  stepBack(count?: number): Answer {
    return this.send({ kind: 'back', count });
  }

  /** Until a breakpoint, the end, or a point at which everything waits. */
  run(options?: { waitMs?: number }): Answer {
    return this.send({ kind: 'run' }, options);
  }

  pause(): Answer {
    return this.send({ kind: 'pause' });
  }

  /** Takes this many of the finding's steps. Default all. */
  replay(count?: number): Answer {
    return this.send({ kind: 'replay', count });
  }

  /** Replaces them all. A string is an element's id. */
  setBreakpoints(breakpoints: readonly (string | Breakpoint)[]): Answer {
    const full = breakpoints.map((given) => (typeof given === 'string' ? { elementId: given } : given));
    return this.send({ kind: 'configure', breakpoints: full });
  }

  setWatches(watches: readonly string[]): Answer {
    return this.send({ kind: 'configure', watches: [...watches] });
  }

  setMocks(mocks: readonly JobMock<object>[]): Answer {
    return this.send({ kind: 'configure', mocks: [...mocks] });
  }

  setVariables(variables: object, options?: { at?: string; local?: boolean }): Answer {
    return this.send({ ...options, kind: 'setVariables', variables });
  }

  /** Goes on as if the element had completed with these variables. */
  skip(at?: string, variables?: object): Answer {
    return this.send({ kind: 'skip', at, variables });
  }

  completeJob(at?: string, variables?: object): Answer {
    return this.send({ kind: 'completeJob', at, variables });
  }

  /** `retries` is what is left afterwards. Default one fewer than before. */
  failJob(
    at?: string,
    failure?: { message?: string; retries?: number; backoffMs?: number; variables?: object },
  ): Answer {
    return this.send({ ...failure, kind: 'failJob', at });
  }

  throwError(
    at: string | undefined,
    code: string,
    details?: { message?: string; variables?: object },
  ): Answer {
    return this.send({ ...details, kind: 'throwError', at, code });
  }

  completeUserTask(at?: string, variables?: object): Answer {
    return this.send({ kind: 'completeUserTask', at, variables });
  }

  /** The correlation key may be left out if only one is awaited. */
  sendMessage(name: string, options?: { correlationKey?: string; variables?: object }): Answer {
    return this.send({ ...options, kind: 'sendMessage', name });
  }

  sendSignal(name: string, variables?: object): Answer {
    return this.send({ kind: 'sendSignal', name, variables });
  }

  /** Makes a catch event happen, whatever it waits for. */
  fireEvent(eventId: string, options?: { at?: string; variables?: object }): Answer {
    return this.send({ ...options, kind: 'fireEvent', eventId });
  }

  /** By milliseconds or an ISO 8601 duration. Default to the next timer. */
  advanceClock(by?: number | string): Answer {
    return this.send({ kind: 'advanceClock', by });
  }

  /** Sets the variables first. */
  resolveIncident(at?: string, variables?: object): Answer {
    return this.send({ kind: 'resolveIncident', at, variables });
  }

  evaluate(expression: string, at?: string): Promise<Watch> {
    return this.#call('evaluateInDebugSession', { id: this.id, expression, at });
  }

  getHistory(): Promise<HistoryEntry[]> {
    return this.#call('getDebugHistory', { id: this.id });
  }

  /** Default the session's own process. */
  async getXml(processId?: string): Promise<string> {
    return (await this.#call('getDebugXml', { id: this.id, processId })).xml;
  }

  async close(): Promise<void> {
    await this.#call('closeDebugSession', { id: this.id });
  }
}

export function debugCalls(call: Caller): DebugCalls {
  return {
    async debug(source) {
      const { resources, ...rest } =
        typeof source === 'string' ? { resources: undefined, processId: source } : source;
      const input = {
        ...(toVariables(rest) as DebugSource),
        resources: resources && (await readResources(resources)),
      };
      return new DebugSession(call, await call('openDebugSession', input));
    },
    getDebugSessions: () => call('getDebugSessions', {}),
    getDebugSession: async (id) => new DebugSession(call, await call('getDebugSession', { id })),
  };
}
