import type { Context } from '../context.js';
import type { Node } from '../syntax/tree.js';
import type { FeelValue } from '../values.js';

/** At run time, one link for each `Frame` that was open where the code was compiled. */
export interface Scope {
  readonly value: FeelValue;
  readonly outer: Scope | null;
}

export type Code = (context: Context, scope: Scope | null) => FeelValue;

/** What a link of the scope holds, and which names it gives meaning to. */
export type Frame =
  /** One value: the variable of a loop, or the `?` of a test. */
  | { readonly kind: 'value'; readonly name: string }
  /** A context being built. Only the keys that are set by now are listed. */
  | { readonly kind: 'entries'; readonly keys: ReadonlySet<string> }
  /** A list of arguments. */
  | { readonly kind: 'arguments'; readonly positions: ReadonlyMap<string, number> }
  /** The item of a filter, whose entries are names too. */
  | { readonly kind: 'item' }
  /** A loop's list of results, which still grows, and its length when this turn began. */
  | { readonly kind: 'partial' };

/** The state of one compilation. */
export class Compiler {
  readonly freeNames = new Set<string>();
  /** Outermost first. */
  readonly frames: Frame[] = [];
  private steps = 0;

  constructor(
    readonly source: string,
    private readonly dispatch: (node: Node, compiler: Compiler) => Code,
  ) {}

  compile(node: Node): Code {
    this.steps++;
    return this.dispatch(node, this);
  }

  /** Makes the node being compiled dearer than the one step that every node costs. */
  addSteps(steps: number): void {
    this.steps += steps;
  }

  /**
   * Compiles code that may run many times, with the steps to spend on each run. Paying by the size of
   * a body is what lets each node in it go unmetered.
   */
  priced<T>(compile: () => T): [compiled: T, steps: number] {
    const outer = this.steps;
    this.steps = 1;
    const compiled = compile();
    const steps = this.steps;
    this.steps = outer;
    return [compiled, steps];
  }

  within<T>(frame: Frame, compile: () => T): T {
    this.frames.push(frame);
    const compiled = compile();
    this.frames.pop();
    return compiled;
  }
}
