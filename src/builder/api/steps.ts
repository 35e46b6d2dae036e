// What may follow what. These types are the grammar; path.ts, scope.ts and branches.ts carry it out.
import type { Resource } from '../../protocol/index.js';
import type * as Event from './events.js';
import type { ScopeKind } from './events.js';
import type * as Option from './options.js';
import type { Expression } from './options.js';

declare const state: unique symbol;
declare const outcomes: unique symbol;

/** A path after its end event, `goto` or link. */
export interface Ended {
  readonly [state]: 'ended';
}

interface Open {
  readonly [state]: 'open';
}

/** A method whose last argument is a callback, with optional options before it. */
interface Nesting<Options, Body, Next> {
  (id: string, body: Body): Next;
  (id: string, options: Options, body: Body): Next;
}

/** A method for an event that needs neither an id nor options. */
interface Optional<Options, Next> {
  (id?: string, options?: Options): Next;
  (options: Options): Next;
}

/** An ad-hoc sub-process has no end events, so only there may a path just stop. */
type SidePath<Kind extends ScopeKind> = (path: Path<Kind>) => Kind extends 'adHoc' ? Open | Ended : Ended;

interface Scope<Kind extends ScopeKind> extends Ended {
  eventSubProcess: Nesting<Option.ScopeOptions, (body: EventBody<Kind>) => Ended, this>;
  /** A path that nothing leads to but a `goto` or, in an ad-hoc sub-process, an activation. */
  path(body: SidePath<Kind>): this;
  linkCatch(id: string, options: Event.LinkOptions, body: SidePath<Kind>): this;
}

interface Body<Kind extends ScopeKind> {
  start: Optional<Event.EntryOptions, Path<Kind, Scope<Kind>>>;
}

interface EventBody<Around extends ScopeKind> {
  start(options: Event.EventStartOptions<Around>): Path<'eventSubProcess', Scope<'eventSubProcess'>>;
  start(
    id: string,
    options: Event.EventStartOptions<Around>,
  ): Path<'eventSubProcess', Scope<'eventSubProcess'>>;
}

export interface ProcessBuilder extends Scope<'process'> {
  /** Call it again after `end()` for a further start event. */
  start: Optional<Event.StartOptions, Path<'process', ProcessBuilder>>;
  /** The BPMN file, with its diagram. Throws a `TidemillError` that lists every mistake found. */
  build(): Resource & { content: string };
}

interface Activities<Next, AfterTransaction = Next> {
  task(id: string, options?: Option.ActivityOptions): Next;
  manualTask(id: string, options?: Option.ActivityOptions): Next;
  serviceTask(id: string, options: Option.JobTaskOptions): Next;
  sendTask(id: string, options: Option.JobTaskOptions): Next;
  receiveTask(id: string, options: Option.ReceiveTaskOptions): Next;
  scriptTask(id: string, options: Option.ScriptTaskOptions): Next;
  businessRuleTask(id: string, options: Option.BusinessRuleTaskOptions): Next;
  userTask(id: string, options?: Option.UserTaskOptions): Next;
  callActivity(id: string, options: Option.CallActivityOptions): Next;
  subProcess: Nesting<Option.ActivityOptions, (body: Body<'subProcess'>) => Ended, Next>;
  transaction: Nesting<Option.ActivityOptions, (body: Body<'transaction'>) => Ended, AfterTransaction>;
  adHocSubProcess: Nesting<Option.AdHocOptions, (body: Scope<'adHoc'>) => Ended, Next>;
}

/** Carries how the branches so far have left off, which decides whether anything can follow them. */
interface Branches<Seen> {
  readonly [outcomes]: Seen;
}

type Branch<Kind extends ScopeKind, Left> = (path: Path<Kind>) => Left;

interface Choice<Kind extends ScopeKind, Seen = never> extends Branches<Seen> {
  when<Left extends Open | Ended>(condition: Expression, body: Branch<Kind, Left>): Choice<Kind, Seen | Left>;
  when<Left extends Open | Ended>(
    condition: Expression,
    flow: Option.FlowOptions,
    body: Branch<Kind, Left>,
  ): Choice<Kind, Seen | Left>;
  otherwise<Left extends Open | Ended>(body: Branch<Kind, Left>): Branches<Seen | Left>;
  otherwise<Left extends Open | Ended>(
    flow: Option.FlowOptions,
    body: Branch<Kind, Left>,
  ): Branches<Seen | Left>;
}

interface Fork<Kind extends ScopeKind, Seen = never> extends Branches<Seen> {
  branch<Left extends Open | Ended>(body: Branch<Kind, Left>): Fork<Kind, Seen | Left>;
  branch<Left extends Open | Ended>(
    flow: Option.FlowOptions,
    body: Branch<Kind, Left>,
  ): Fork<Kind, Seen | Left>;
}

interface Race<Kind extends ScopeKind, Seen = never> extends Branches<Seen> {
  on<Left extends Open | Ended>(
    id: string,
    event: Event.CatchOptions,
    body: Branch<Kind, Left>,
  ): Race<Kind, Seen | Left>;
}

type After<Seen, Kind extends ScopeKind, Next> = [Seen] extends [Ended] ? Next : Path<Kind, Next>;

interface Gateway<Split, Kind extends ScopeKind, Next> {
  <Seen>(id: string, branches: (split: Split) => Branches<Seen>): After<Seen, Kind, Next>;
  <Seen>(
    id: string,
    options: Option.GatewayOptions,
    branches: (split: Split) => Branches<Seen>,
  ): After<Seen, Kind, Next>;
}

/** A line of elements that can be continued. `Next` is what ending it gives back. */
export interface Path<Kind extends ScopeKind = 'process', Next = Ended>
  extends Open, Activities<AtActivity<Kind, Next>, AtActivity<Kind, Next, { cancel: true }>> {
  catchEvent(id: string, options: Event.CatchOptions): Path<Kind, Next>;
  throwEvent(id: string, options?: Event.ThrowOptions): Path<Kind, Next>;

  exclusiveGateway: Gateway<Choice<Kind>, Kind, Next>;
  inclusiveGateway: Gateway<Choice<Kind>, Kind, Next>;
  complexGateway: Gateway<Choice<Kind>, Kind, Next>;
  parallelGateway: Gateway<Fork<Kind>, Kind, Next>;
  eventBasedGateway: Gateway<Race<Kind>, Kind, Next>;
  /** Conditional flows that leave the last element itself, without a gateway. */
  split<Seen>(branches: (split: Choice<Kind>) => Branches<Seen>): After<Seen, Kind, Next>;
  /** A joining gateway. Right after branches it replaces their join; elsewhere it is a target for `goto`. */
  merge(id: string, options?: Option.MergeOptions): Path<Kind, Next>;

  end: Kind extends 'adHoc' ? never : Optional<Event.EndOptions<Kind>, Next>;
  /** A flow to an element of the same scope, which may be defined earlier or later. */
  goto(id: string): Next;
  linkThrow(id: string, options: Event.LinkOptions): Next;
}

interface AtActivity<Kind extends ScopeKind, Next, Extra = never> extends Path<Kind, Next> {
  boundary(id: string, event: Event.BoundaryOptions<Extra>, body: SidePath<Kind>): this;
  /** Attaches a compensation boundary event, and the one activity that undoes this one. */
  compensateWith(handler: (handler: Activities<Ended>) => Ended): this;
}
