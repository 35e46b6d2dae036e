// The methods that add an activity, shared by paths and compensation handlers.
import type { ScopeKind } from './api/events.js';
import type * as Option from './api/options.js';
import { Node } from './draft.js';
import * as write from './elements/activities.js';
import { writeJob } from './elements/common.js';
import { readGiven } from './given.js';
import { type Callback, type Nested, runNested, unnest } from './nesting.js';

export abstract class ActivityBuilder<Body> {
  constructor(protected readonly scope: Node) {}

  /** Puts a new activity where it belongs. */
  protected abstract accept(activity: Node): void;

  /** The builder for the inside of a sub-process. */
  protected abstract enter(subProcess: Node): Body;

  task(id: string, options?: Option.ActivityOptions): this {
    return this.activity('task', id, options);
  }

  manualTask(id: string, options?: Option.ActivityOptions): this {
    return this.activity('manualTask', id, options);
  }

  serviceTask(id: string, options: Option.JobTaskOptions): this {
    return this.activity('serviceTask', id, options, writeJob);
  }

  sendTask(id: string, options: Option.JobTaskOptions): this {
    return this.activity('sendTask', id, options, writeJob);
  }

  receiveTask(id: string, options: Option.ReceiveTaskOptions): this {
    return this.activity('receiveTask', id, options, write.writeReceiveTask);
  }

  scriptTask(id: string, options: Option.ScriptTaskOptions): this {
    return this.activity('scriptTask', id, options, write.writeScriptTask);
  }

  businessRuleTask(id: string, options: Option.BusinessRuleTaskOptions): this {
    return this.activity('businessRuleTask', id, options, write.writeBusinessRuleTask);
  }

  userTask(id: string, options?: Option.UserTaskOptions): this {
    return this.activity('userTask', id, options, write.writeUserTask);
  }

  callActivity(id: string, options: Option.CallActivityOptions): this {
    return this.activity('callActivity', id, options, write.writeCallActivity);
  }

  subProcess(id: string, ...rest: Nested<Option.ActivityOptions, Body>): this {
    const [options, body] = unnest(rest);
    return this.fill(this.create('subProcess', id, options), 'subProcess', body);
  }

  transaction(id: string, ...rest: Nested<Option.ActivityOptions, Body>): this {
    const [options, body] = unnest(rest);
    return this.fill(this.create('transaction', id, options), 'transaction', body);
  }

  adHocSubProcess(id: string, ...rest: Nested<Option.AdHocOptions, Body>): this {
    const [options, body] = unnest(rest);
    return this.fill(this.create('adHocSubProcess', id, options, write.writeAdHoc), 'adHoc', body);
  }

  private activity<Options extends write.AnyActivityOptions>(
    type: string,
    id: string,
    options: Options | undefined,
    writeOwn?: (node: Node, options: Options) => void,
  ): this {
    this.create(type, id, options, writeOwn);
    return this;
  }

  private create<Options extends write.AnyActivityOptions>(
    type: string,
    id: string,
    options: Options | undefined,
    writeOwn?: (node: Node, options: Options) => void,
  ): Node {
    const node = new Node(this.scope.draft, type, id, this.scope);
    readGiven(options ?? ({} as Options), node.report, (given) => {
      writeOwn?.(node, given);
      write.writeActivity(node, given);
    });
    this.accept(node);
    return node;
  }

  private fill(node: Node, kind: ScopeKind, body: Callback<Body>): this {
    node.kind = kind;
    runNested(node, body, this.enter(node));
    return this;
  }
}

/** Takes the one activity that a compensation boundary event leads to. */
export class HandlerBuilder<Body> extends ActivityBuilder<Body> {
  readonly handlers: Node[] = [];

  constructor(
    scope: Node,
    protected readonly enter: (subProcess: Node) => Body,
  ) {
    super(scope);
  }

  protected accept(activity: Node): void {
    activity.attributes.isForCompensation = true;
    this.handlers.push(activity);
  }
}
