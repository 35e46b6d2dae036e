// The process, or the inside of a sub-process.
import type { Resource } from '../protocol/index.js';
import type { AnyEventOptions } from './api/events.js';
import type { ScopeOptions } from './api/options.js';
import { Cursor } from './cursor.js';
import { writeDocument } from './document.js';
import { Node } from './draft.js';
import { writeScope } from './elements/activities.js';
import { createEvent, createTerminal, type EventArguments } from './elements/events.js';
import { readGiven } from './given.js';
import { type Callback, type Nested, runNested, unnest } from './nesting.js';
import { PathBuilder } from './path.js';

/**
 * One object is both a path and its scope, and the types choose which face to show. A call that they would
 * refuse thus ends in a message from `build()`, not in "is not a function".
 */
export class ScopeBuilder extends PathBuilder<ScopeBuilder> {
  constructor(scope: Node, cursor = new Cursor(scope)) {
    super(scope, cursor);
  }

  start(...rest: EventArguments): ScopeBuilder {
    const { kind } = this.scope;
    const position =
      kind === 'process' ? 'processStart' : kind === 'eventSubProcess' ? 'eventStart' : 'plainStart';
    return this.pathAt(new Cursor(this.scope, { source: createTerminal(this.scope, position, rest) }));
  }

  eventSubProcess(id: string, ...rest: Nested<ScopeOptions, ScopeBuilder>): this {
    const [options = {}, body] = unnest(rest);
    const node = new Node(this.scope.draft, 'subProcess', id, this.scope);
    readGiven(options, node.report, (given) => writeScope(node, given));
    node.kind = 'eventSubProcess';
    node.attributes.triggeredByEvent = true;
    runNested(node, body, this.enter(node));
    return this;
  }

  path(body: Callback<PathBuilder<ScopeBuilder>>): this {
    return this.sidePath(this.scope, new Cursor(this.scope), body);
  }

  linkCatch(id: string, options: AnyEventOptions, body: Callback<PathBuilder<ScopeBuilder>>): this {
    const source = createEvent(this.scope, 'linkCatch', id, options);
    return this.sidePath(source, new Cursor(this.scope, { source }), body);
  }

  build(): Resource & { content: string } {
    let process = this.scope;
    while (process.scope) process = process.scope;
    return { name: `${process.id}.bpmn`, content: writeDocument(process) };
  }

  protected enter(subProcess: Node): ScopeBuilder {
    return new ScopeBuilder(subProcess);
  }

  protected pathAt(cursor: Cursor): ScopeBuilder {
    return new ScopeBuilder(this.scope, cursor);
  }
}
