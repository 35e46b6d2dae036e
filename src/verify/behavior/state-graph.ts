// The states that a search has found, and the questions that are about all of them.
import type { Budget } from '../budget.js';
import { type Ending, isFinal, type Marking, type Move, type Place } from './net.js';

export interface Edge {
  readonly from: State;
  readonly to: State;
  /** Whose token moves. */
  readonly place: Place;
  readonly move: Move;
}

export class State {
  readonly edges: Edge[] = [];
  readonly arrivals: Edge[] = [];
  /** `part`: only the moves that the reduction chose. */
  expansion: 'none' | 'part' | 'full' = 'none';
  /** The last edge of a shortest way here. */
  via: Edge | undefined = undefined;
  distance = Infinity;
  /** The number of the walk that last came by. */
  mark = 0;

  constructor(
    readonly marking: Marking,
    readonly ending: Ending | undefined,
  ) {}
}

export class StateGraph {
  readonly states: State[] = [];
  private marks = 0;

  constructor(private readonly budget: Budget) {}

  /** Marks, and lists, the states that can be reached from these, or those that can reach them. */
  private async spread(
    from: State[],
    mark: number,
    side: 'from' | 'to',
    follows: (edge: Edge) => boolean,
  ): Promise<State[]> {
    for (const state of from) state.mark = mark;
    for (const [index, state] of from.entries()) {
      for (const edge of side === 'to' ? state.edges : state.arrivals) {
        if (edge[side].mark === mark || !follows(edge)) continue;
        edge[side].mark = mark;
        from.push(edge[side]);
      }
      if (index % 1024 === 1023 && this.budget.isTurnOver) await this.budget.pause();
    }
    return from;
  }

  /**
   * The groups of states that a run can never leave, apart from ends and states not yet explored.
   * With `withoutFinalMoves`, moves that end the other tokens do not count as a way out.
   */
  async traps(withoutFinalMoves: boolean): Promise<State[][]> {
    const follows = ({ move }: Edge): boolean => !withoutFinalMoves || !isFinal(move);
    const free = ++this.marks;
    const exits = this.states.filter(({ ending, expansion }) => ending ?? expansion === 'none');
    if ((await this.spread(exits, free, 'from', follows)).length === this.states.length) return [];

    // Kosaraju: the state that a walk against the edges finishes last lies in a group with no way out.
    const walked = ++this.marks;
    const finished: State[] = [];
    for (const root of this.states) {
      if (root.mark >= free) continue;
      root.mark = walked;
      const stack = [{ state: root, next: 0 }];
      for (let top; (top = stack.at(-1));) {
        const edge = top.state.arrivals[top.next++];
        if (!edge) {
          finished.push(top.state);
          stack.pop();
          if (finished.length % 1024 === 0 && this.budget.isTurnOver) await this.budget.pause();
        } else if (edge.from.mark < free && follows(edge)) {
          edge.from.mark = walked;
          stack.push({ state: edge.from, next: 0 });
        }
      }
    }
    const traps: State[][] = [];
    const [inside, above] = [++this.marks, ++this.marks];
    for (const state of finished.reverse()) {
      if (state.mark !== walked) continue;
      traps.push(await this.spread([state], inside, 'to', follows));
      await this.spread([state], above, 'from', (edge) => edge.from.mark !== free && follows(edge));
    }
    return traps;
  }

  /** Sets each state's `via` and `distance`, and lists the states from the nearest on. */
  async measure(): Promise<State[]> {
    const [first] = this.states;
    if (!first) return [];
    first.distance = 0;
    return this.spread([first], ++this.marks, 'to', (edge) => {
      edge.to.via = edge;
      edge.to.distance = edge.from.distance + 1;
      return true;
    });
  }
}

export function pathTo(state: State): Edge[] {
  const path: Edge[] = [];
  for (let edge = state.via; edge; edge = edge.from.via) path.push(edge);
  return path.reverse();
}
