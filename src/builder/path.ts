// A line of elements. Each method adds to it and returns it, so it can be chained or filled in a loop.
import { ActivityBuilder, HandlerBuilder } from './activities.js';
import type { AnyEventOptions } from './api/events.js';
import type { GatewayOptions, MergeOptions } from './api/options.js';
import { BranchBuilder } from './branches.js';
import { Cursor, type JoinKind } from './cursor.js';
import { type Name, named, Node } from './draft.js';
import { writeElement } from './elements/common.js';
import { createEvent, createTerminal, type EventArguments } from './elements/events.js';
import { readGiven } from './given.js';
import { type Callback, type Nested, runNested, unnest } from './nesting.js';
import { expressionTag } from './xml.js';

type Split<Body> = Nested<GatewayOptions, BranchBuilder<PathBuilder<Body>>>;

export abstract class PathBuilder<Body> extends ActivityBuilder<Body> {
  /** The activity that boundary events attach to, if it was the last thing added. */
  private host: Node | undefined;

  constructor(
    scope: Node,
    private readonly cursor: Cursor,
  ) {
    super(scope);
  }

  /** Another path in the same scope. */
  protected abstract pathAt(cursor: Cursor): PathBuilder<Body>;

  catchEvent(id: string, options: AnyEventOptions): this {
    return this.append(createEvent(this.scope, 'catch', id, options));
  }

  throwEvent(id: string, options?: AnyEventOptions): this {
    return this.append(createEvent(this.scope, 'throw', id, options));
  }

  end(...rest: EventArguments): this {
    return this.close(createTerminal(this.scope, 'end', rest));
  }

  goto(id: string): this {
    if (typeof (id as unknown) === 'string') return this.close(id);
    this.scope.report('goto() needs the id of an element');
    return this;
  }

  linkThrow(id: string, options: AnyEventOptions): this {
    return this.close(createEvent(this.scope, 'linkThrow', id, options));
  }

  exclusiveGateway(id: string, ...rest: Split<Body>): this {
    return this.gateway('exclusive', 'exclusive', id, rest);
  }

  inclusiveGateway(id: string, ...rest: Split<Body>): this {
    return this.gateway('inclusive', 'inclusive', id, rest);
  }

  complexGateway(id: string, ...rest: Split<Body>): this {
    return this.gateway('complex', 'inclusive', id, rest);
  }

  parallelGateway(id: string, ...rest: Split<Body>): this {
    return this.gateway('parallel', 'parallel', id, rest);
  }

  eventBasedGateway(id: string, ...rest: Split<Body>): this {
    return this.gateway('eventBased', 'exclusive', id, rest);
  }

  split(branches: Callback<BranchBuilder<PathBuilder<Body>>>): this {
    const [tail, ...others] = this.cursor.take();
    if (tail && !tail.branch && others.length === 0)
      return this.branchOut(tail.source, 'inclusive', branches);
    (tail?.source ?? this.scope).report('split() must come right after the one element that its flows leave');
    return this;
  }

  merge(id: string, options?: MergeOptions): this {
    const due = this.cursor.dropJoin();
    const kind = options?.kind ?? due ?? 'exclusive';
    const node = new Node(this.scope.draft, `${kind}Gateway`, id, this.scope);
    readGiven(options ?? {}, node.report, (given) => {
      writeElement(node, given);
      if (given.kind === 'complex')
        node.details.push(expressionTag('bpmn:activationCondition', given.activation));
      else if (!['exclusive', 'parallel', 'inclusive'].includes(kind))
        node.report(`'${kind}' is no kind of merge`);
    });
    return this.append(node);
  }

  boundary(id: string, options: AnyEventOptions, body: Callback<PathBuilder<Body>>): this {
    const event = this.attach('boundary', id, options);
    return this.sidePath(event, new Cursor(this.scope, { source: event }), body);
  }

  compensateWith(body: Callback<HandlerBuilder<Body>>): this {
    const { scope, host = scope } = this;
    const source = this.attach('compensationBoundary', () => `${host.id}_compensation`, {
      compensation: true,
    });
    const builder = new HandlerBuilder(scope, (subProcess) => this.enter(subProcess));
    runNested(host, body, builder);
    if (builder.handlers.length !== 1) host.report('compensateWith() needs exactly one activity');
    for (const target of builder.handlers)
      scope.flows.push({
        ...named(() => `${source.id}_to_${target.id}`),
        source,
        target,
        isAssociation: true,
        rank: scope.draft.nextRank(),
      });
    return this;
  }

  protected accept(activity: Node): void {
    this.append(activity);
    this.host = activity;
  }

  private append(node: Node): this {
    this.host = undefined;
    this.cursor.append(node);
    return this;
  }

  protected sidePath(owner: Node, cursor: Cursor, body: Callback<PathBuilder<Body>>): this {
    runNested(owner, body, this.pathAt(cursor));
    cursor.stop();
    return this;
  }

  private close(target: Node | string): this {
    this.host = undefined;
    this.cursor.close(target);
    return this;
  }

  private attach(position: 'boundary' | 'compensationBoundary', name: Name, options: AnyEventOptions): Node {
    const event = createEvent(this.scope, position, name, options);
    event.attributes.attachedToRef = event.host = this.host;
    if (!this.host) event.report('a boundary event must come right after its activity');
    return event;
  }

  private gateway(kind: string, join: JoinKind, id: string, rest: Split<Body>): this {
    const [options = {}, branches] = unnest(rest);
    const node = new Node(this.scope.draft, `${kind}Gateway`, id, this.scope);
    readGiven(options, node.report, (given) => writeElement(node, given));
    return this.close(node).branchOut(node, join, branches);
  }

  private branchOut(split: Node, kind: JoinKind, branches: Callback<BranchBuilder<PathBuilder<Body>>>): this {
    const builder = new BranchBuilder(this.scope, split, (cursor) => this.pathAt(cursor));
    runNested(split, branches, builder);
    builder.check();
    this.host = undefined;
    this.cursor.resume(builder.tails, { kind, split });
    return this;
  }
}
