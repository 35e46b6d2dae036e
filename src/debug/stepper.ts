// Decides what moves next and where to stop, and remembers each stop for stepping back.
import type { Token } from '../engine/index.js';
import { type DebugCommand, type DebugStop, TidemillError } from '../protocol/index.js';
import { advanceToward, answerJob, giveInput, sendSignal, timeAfter } from './inputs.js';
import { isStopped, type Position, type Sandbox, SandboxFull } from './sandbox.js';
import type { Move, Script } from './script.js';
import type { Settings } from './settings.js';
import { choose, tokensOf } from './targets.js';

const STEP: DebugStop = { reason: 'step', message: null };

type Motion = Exclude<DebugCommand, { kind: 'configure' }>;

export class Stepper {
  /** Null while it is free to run, which it stays when everything waits. */
  stop: DebugStop | null = { reason: 'start', message: null };
  private readonly stops: Position[] = [];
  /** Where the command in hand is to leave the clock, or the finding. */
  private goal: { readonly time?: number; readonly replayed?: number } = {};
  /** The token that a run starts from, whose breakpoint it has seen already. */
  private passing: Token | undefined;

  constructor(
    readonly sandbox: Sandbox,
    readonly settings: Settings,
    readonly script: Script | undefined,
  ) {}

  get canStepBack(): boolean {
    return this.stops.length > 0;
  }

  get canMove(): boolean {
    return this.nextMove() !== undefined;
  }

  get focus(): Token {
    const { instance } = this.sandbox;
    return this.nextMove()?.token ?? this.stopped()[0] ?? tokensOf(instance).at(-1) ?? instance.root;
  }

  pause(): void {
    this.stop ??= { reason: 'pause', message: null };
  }

  /** Does the part that can be refused. `goOn` does the rest. */
  begin(command: Motion): void {
    const { sandbox } = this;
    if (command.kind === 'pause') return this.pause();
    if (command.kind === 'back') return this.back(command.count ?? 1);
    if (sandbox.instance.state !== 'ACTIVE')
      throw new TidemillError('INVALID_STATE', 'The instance has ended: step back, or open a new session');
    switch (command.kind) {
      case 'step':
        this.make(this.stepOf(command.at));
        this.stop = STEP;
        return;
      case 'replay':
        if (!this.script || this.script.isOver)
          throw new TidemillError('INVALID_STATE', 'There is no step of a finding left to replay');
        this.goal = {
          replayed: Math.min(this.script.steps.length, this.script.position + (command.count ?? Infinity)),
        };
        return this.resume();
      case 'run':
        return this.resume();
      case 'advanceClock': {
        const time = timeAfter(sandbox, command.by);
        this.make({ make: () => advanceToward(sandbox, time) });
        this.goal = { time };
        break;
      }
      default: {
        const { focus } = this;
        this.make({ make: () => giveInput(sandbox, command, focus) });
      }
    }
    // An edit leaves the session at its breakpoint, but what was in the way may be gone.
    if (this.stop?.reason === 'diverged' || (this.stop && command.kind !== 'setVariables')) this.stop = STEP;
  }

  /** Makes one move. False when it has stopped, or nothing can move. */
  goOn(): boolean {
    try {
      if (this.moveOn()) return true;
    } catch (error) {
      if (!(error instanceof TidemillError)) throw error;
      this.stop = {
        reason: error.cause instanceof SandboxFull ? 'limit' : 'diverged',
        message: error.message,
      };
    }
    this.goal = {};
    this.passing = undefined;
    return false;
  }

  private moveOn(): boolean {
    const { sandbox, script } = this;
    const head = sandbox.queued().next().value;
    // Steps between two elements are no place to stop.
    if (head && !isStopped(head)) {
      this.attempt(() => sandbox.release(head, !script || script.isOver));
      return true;
    }
    if (this.stop) return false;
    const { replayed = Infinity } = this.goal;
    const isThere = script !== undefined && script.position >= replayed;
    const move = isThere ? script.silentMove() : this.nextMove();
    if (!move) {
      if (isThere) this.stop = STEP;
      else if (script && !script.isOver)
        this.stop = { reason: 'diverged', message: script.describeDivergence() };
      return false;
    }
    if (move.token && move.token !== this.passing)
      this.stop = this.settings.stopAt(move.token, sandbox.now) ?? null;
    if (this.stop) return false;
    this.make(move);
    return true;
  }

  /** In production, too, every path comes to a wait before a signal, a timer or a worker gets its turn. */
  private nextMove(): Move | undefined {
    const { sandbox, script, settings } = this;
    if (script && !script.isOver) return script.silentMove() ?? script.stepMove();
    const token = sandbox.queued().next().value;
    if (token) return { token, make: () => sandbox.release(token, true) };
    if (sandbox.instance.state !== 'ACTIVE') return undefined;
    const [signal, ...signals] = sandbox.position.signals;
    if (signal) {
      const make = (): void => {
        sandbox.update({ signals });
        sandbox.command((run) => sendSignal(run, signal.name, signal.variables));
      };
      return { make };
    }
    const { now } = sandbox;
    if (sandbox.dueBy(now) !== undefined) return { make: () => advanceToward(sandbox, now) };
    for (const job of settings.mocks.size > 0 ? sandbox.openJobs() : []) {
      const mock = settings.mockOf(job);
      if (mock) return { make: () => answerJob(sandbox, job, mock) };
    }
    const { time = now } = this.goal;
    return time > now ? { make: () => advanceToward(sandbox, time) } : undefined;
  }

  private stopped(): Token[] {
    return [...this.sandbox.queued()].filter(isStopped);
  }

  private stepOf(at: string | undefined): Move {
    const { sandbox, script } = this;
    if (at !== undefined) {
      const token = choose(sandbox.instance, this.stopped(), 'stopped token', at);
      return { make: () => sandbox.release(token, false) };
    }
    const move = this.nextMove();
    if (move) return move;
    const reason =
      script && !script.isOver ? script.describeDivergence() : 'Nothing can move: every token waits';
    throw new TidemillError('INVALID_STATE', reason);
  }

  private resume(): void {
    this.passing = this.nextMove()?.token;
    this.stop = null;
  }

  private back(count: number): void {
    const [position] = this.stops.splice(-count);
    if (!position) throw new TidemillError('INVALID_STATE', 'The session is where it began');
    this.sandbox.restore(position);
    this.stop = STEP;
  }

  private make(move: Move): void {
    const before = this.sandbox.position;
    this.attempt(move.make);
    const { eventCount, signals } = this.sandbox.position;
    if (eventCount > before.eventCount || signals !== before.signals) this.stops.push(before);
  }

  private attempt(change: () => void): void {
    try {
      this.sandbox.atomically(change);
    } catch (error) {
      if (!(error instanceof SandboxFull)) throw error;
      throw new TidemillError('INVALID_STATE', `${error.message}: step back, or open a new one`, {
        cause: error,
      });
    }
  }
}
