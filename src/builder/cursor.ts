// Where a path has got to: the flows that wait for its next element.
import { named, Node } from './draft.js';

/** A flow that has no target yet. */
export interface Tail {
  readonly source: Node;
  /** Taken early by a branch: an empty one finds its target only after those that follow it. */
  readonly rank?: number;
  /** Set on a flow that was asked for as a branch, and so must lead somewhere. */
  readonly branch?: {
    readonly id?: string | undefined;
    readonly name?: string | undefined;
    readonly condition?: string | undefined;
    readonly isDefault?: boolean;
  };
}

export type JoinKind = 'exclusive' | 'parallel' | 'inclusive' | 'complex';

interface Join {
  readonly kind: JoinKind;
  readonly split: Node;
}

export class Cursor {
  private tails: readonly Tail[] = [];
  /** Made only when the path goes on, because a `merge` may take its place. */
  private join: Join | undefined;
  /** Whether the next element may do without a flow into it. */
  private isDetached: boolean;

  constructor(
    private readonly scope: Node,
    tail?: Tail,
  ) {
    this.isDetached = !tail;
    if (tail) this.resume([tail]);
  }

  resume(tails: readonly Tail[], join?: Join): void {
    this.tails = tails;
    this.join = join;
    for (const tail of tails) this.scope.draft.looseEnds.add(tail);
  }

  /** Gives up the join that is due, and tells its kind. */
  dropJoin(): JoinKind | undefined {
    const kind = this.join?.kind;
    this.join = undefined;
    return kind;
  }

  /** Joins what is to be joined, and hands over what is left open. */
  take(): readonly Tail[] {
    const { join, scope } = this;
    if (join && this.tails.length > 1) {
      this.join = undefined;
      this.append(new Node(scope.draft, `${join.kind}Gateway`, () => `${join.split.id}_join`, scope));
    }
    const { tails } = this;
    this.resume([]);
    for (const tail of tails) scope.draft.looseEnds.delete(tail);
    return tails;
  }

  /** Leads the path to its last element, or to the id of a `goto`. */
  close(target: Node | string): void {
    const tails = this.take();
    if (tails.length === 0) {
      if (typeof target === 'string') this.scope.report(`no element comes before goto('${target}')`);
      else if (!this.isDetached) target.report('the path that it is added to has already ended');
    }
    this.isDetached = false;
    for (const { source, branch, rank = this.scope.draft.nextRank() } of tails) {
      const suggest = (): string => `${source.id}_to_${typeof target === 'string' ? target : target.id}`;
      this.scope.flows.push({ ...branch, ...named(branch?.id ?? suggest), source, target, rank });
    }
  }

  append(node: Node): void {
    this.close(node);
    this.resume([{ source: node }]);
  }

  /** Call when nothing can follow. A path may just stop only where there are no end events. */
  stop(): void {
    if (this.scope.kind !== 'adHoc') return;
    for (const { source, branch } of this.take())
      if (branch) source.report('one of its branches leads nowhere');
  }
}
