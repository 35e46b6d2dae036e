// The graph that a chain of calls collects, before its ids and jumps are settled.
import type { ScopeKind } from './api/events.js';
import { type Attributes, type Identified, tag, type Tag } from './xml.js';

/** An id as given, or a way to make one up. That waits for `build()`, when all given ids are known. */
export type Name = string | (() => string);

export interface Named extends Identified {
  readonly suggest: (() => string) | undefined;
}

export function named(name: Name): Named {
  return typeof name === 'function' ? { id: '', suggest: name } : { id: name, suggest: undefined };
}

export interface Flow extends Named {
  readonly source: Node;
  /** An id, where a `goto` gave it. */
  readonly target: Node | string;
  /** Joins a compensation event to its handler. */
  readonly isAssociation?: boolean;
  readonly name?: string | undefined;
  readonly condition?: string | undefined;
  readonly isDefault?: boolean | undefined;
  /** Its place in the file. A gateway tests its conditions in that order. */
  readonly rank: number;
}

/** The process, or one of its elements. */
export class Node implements Named {
  id: string;
  readonly suggest: (() => string) | undefined;
  readonly attributes: Attributes = {};
  documentation: Tag | undefined;
  readonly extensions: (Tag | undefined)[] = [];
  /** The schema puts these between the references to flows and the contents. */
  readonly details: (Tag | undefined)[] = [];
  /** And this one after the contents. */
  completionCondition: Tag | undefined;
  /** Set on the process and its sub-processes, which alone have `nodes` and `flows`. */
  kind: ScopeKind | undefined;
  readonly nodes: Node[] = [];
  readonly flows: Flow[] = [];
  /** The activity of a boundary event. */
  host: Node | undefined;
  /** The name that a link event throws or catches. */
  link: string | undefined;
  /** The id of the one activity that it compensates. */
  compensates: string | undefined;

  constructor(
    readonly draft: Draft,
    /** As in the file, such as `serviceTask`. */
    readonly type: string,
    name: Name,
    readonly scope?: Node,
  ) {
    ({ id: this.id, suggest: this.suggest } = named(name));
    scope?.nodes.push(this);
    draft.nodes.push(this);
  }

  get isGateway(): boolean {
    return this.type.endsWith('Gateway');
  }

  get isEvent(): boolean {
    return this.type.endsWith('Event');
  }

  readonly report = (message: string): void => {
    this.draft.problems.push({ at: this, message });
  };

  /** Gives the value of an option that must be there. */
  need<T>(option: string, value: T | undefined): T | undefined {
    if ((value ?? '') === '') this.report(`the option '${option}' is missing`);
    return value;
  }
}

export interface Problem {
  readonly at: Identified;
  readonly message: string;
}

export class Draft {
  /** In the order of their creation, so a scope comes before what is in it. */
  readonly nodes: Node[] = [];
  readonly problems: Problem[] = [];
  /** The last elements of paths that have not been ended. */
  readonly looseEnds = new Set<{ readonly source: Node }>();
  /** Embedded forms, which are kept in the process's extensions. */
  readonly forms: Tag[] = [];
  /** Messages, signals, errors and escalations. */
  readonly roots = new Map<string, { readonly name: Named; readonly tag: Tag }>();

  private rankCount = 0;

  nextRank(): number {
    return this.rankCount++;
  }

  /** Elements that mean the same message, signal, error or escalation share its declaration. */
  declare(type: string, attributes: Attributes, extensions?: Tag): Named {
    const key = JSON.stringify([type, attributes, extensions]);
    let root = this.roots.get(key);
    if (!root) {
      const name = named(() => `${type}_definition`);
      root = { name, tag: tag(`bpmn:${type}`, { id: name, ...attributes }, [extensions]) };
      this.roots.set(key, root);
    }
    return root.name;
  }
}
