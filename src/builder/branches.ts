// The branches that leave a gateway.
import type { AnyEventOptions } from './api/events.js';
import type { FlowOptions } from './api/options.js';
import { Cursor, type Tail } from './cursor.js';
import type { Node } from './draft.js';
import { createEvent } from './elements/events.js';
import { readGiven } from './given.js';
import { type Callback, type Nested, runNested, unnest } from './nesting.js';

type Method = 'when' | 'otherwise' | 'branch' | 'on';

export class BranchBuilder<Path> {
  /** What the branches have left open. */
  readonly tails: Tail[] = [];
  private readonly used: Method[] = [];

  constructor(
    private readonly scope: Node,
    private readonly source: Node,
    private readonly pathAt: (cursor: Cursor) => Path,
  ) {}

  when(condition: string, ...rest: Nested<FlowOptions, Path>): this {
    readGiven({ condition }, this.source.report, (given) => this.source.need('condition', given.condition));
    return this.flow('when', { condition }, rest);
  }

  otherwise(...rest: Nested<FlowOptions, Path>): this {
    if (this.used.includes('otherwise')) this.source.report('it has two otherwise() branches');
    if (this.source.isEvent) this.source.report('an event cannot have a default flow');
    return this.flow('otherwise', { isDefault: true }, rest);
  }

  branch(...rest: Nested<FlowOptions, Path>): this {
    return this.flow('branch', {}, rest);
  }

  on(id: string, options: AnyEventOptions, body: Callback<Path>): this {
    const cursor = new Cursor(this.scope, { source: this.source });
    cursor.append(createEvent(this.scope, 'catch', id, options));
    return this.follow('on', cursor, body);
  }

  check(): void {
    const { type, report } = this.source;
    const allowed: Method[] =
      type === 'parallelGateway' ? ['branch'] : type === 'eventBasedGateway' ? ['on'] : ['when', 'otherwise'];
    const wrong = this.used.find((method) => !allowed.includes(method));
    if (wrong) report(`its branches are made with ${allowed.join('() and ')}(), not ${wrong}()`);
    if (type === 'eventBasedGateway' && this.used.length < 2) report('it needs at least two events');
    else if (this.used.length === 0) report('it needs a branch');
  }

  private flow(method: Method, choice: Tail['branch'], rest: Nested<FlowOptions, Path>): this {
    const [options = {}, body] = unnest(rest);
    let branch = choice;
    readGiven(options, this.source.report, ({ id, name }) => (branch = { ...choice, id, name }));
    const tail = { source: this.source, branch, rank: this.scope.draft.nextRank() };
    return this.follow(method, new Cursor(this.scope, tail), body);
  }

  private follow(method: Method, cursor: Cursor, body: Callback<Path>): this {
    this.used.push(method);
    runNested(this.source, body, this.pathAt(cursor));
    this.tails.push(...cursor.take());
    return this;
  }
}
