// The search through the states of one scope's net.
import { type Budget, CHECK_LIMITS } from '../budget.js';
import { Joins, Tokens } from './joins.js';
import { type Ending, isFinal, type Marking, type Move, type Net, type Place } from './net.js';
import { Reducer } from './reduction.js';
import { type Edge, State, StateGraph } from './state-graph.js';

/** Traps are first looked for after this many states, and then whenever their number has doubled. */
const FIRST_ROUND_STATES = 1024;
const ABANDONED: Ending = { kind: 'abandoned' };

export interface SearchRules {
  readonly budget: Budget;
  /** Whether a multi-merge is an error. */
  readonly reportsMerges: boolean;
  /** False explores every order of moves, which tests compare the reduction with. */
  readonly reduces: boolean;
}

export class Search {
  readonly graph: StateGraph;
  readonly reached = new Set<Place>();
  /** States with tokens at joins and nowhere else. */
  readonly deadlocks: State[] = [];
  /** The moves that were the first of their run to put a second token on a place. */
  readonly merges: { edge: Edge; place: Place }[] = [];
  /** Groups of states from which the scope cannot end. */
  traps: State[][] = [];
  /** Whether every state was explored. */
  isComplete = true;

  private readonly known = new Map<string, State>();
  /** Runs that have had a multi-merge wait for the others, since they are many and say little. */
  private readonly stacks: [sound: State[], merged: State[]] = [[], []];
  private readonly joins: Joins;
  private readonly reducer: Reducer;
  private statesMax = Infinity;

  constructor(
    private readonly net: Net,
    private readonly rules: SearchRules,
  ) {
    this.graph = new StateGraph(rules.budget);
    this.joins = new Joins(rules.budget);
    this.reducer = new Reducer(net, this.joins);
  }

  async run(): Promise<void> {
    const { net, graph, stacks, rules } = this;
    const { budget } = rules;
    const first = new State([], undefined);
    graph.states.push(first);
    first.expansion = 'full';
    for (const move of net.origin.moves) this.follow(first, net.origin, move);
    // An event sub-process does the same whenever it starts, so the beginning stands for any time.
    for (const { to } of first.edges)
      if (!to.ending) for (const move of this.triggersIn(to)) this.follow(to, net.origin, move);

    const canBeCutShort = net.triggers.length > 0 || net.places.some(({ moves }) => moves.some(isFinal));
    const isOver = (): boolean => budget.isSpent || graph.states.length >= this.statesMax;
    for (let roundMax = FIRST_ROUND_STATES; ; roundMax = Math.max(roundMax, 2 * graph.states.length)) {
      for (
        let state;
        !isOver() && graph.states.length < roundMax && (state = stacks[0].pop() ?? stacks[1].pop());
      ) {
        this.expand(state, rules.reduces);
        if (budget.isTurnOver) await budget.pause();
      }
      if (!canBeCutShort) await this.findTraps();
      const hasWoken = await this.wakeIgnoredTokens();
      if (canBeCutShort) await this.findTraps();
      if (!hasWoken && stacks.every(({ length }) => length === 0)) return;
      budget.spend(0, graph.states.length);
      if (isOver()) break;
    }
    this.isComplete = false;
  }

  private async findTraps(): Promise<void> {
    this.traps = await this.graph.traps(false);
    if (this.traps.length > 0 && !this.net.origin.element.scope) this.noteError();
  }

  /** A token that goes round for ever could keep the reduction from moving any other. */
  private async wakeIgnoredTokens(): Promise<boolean> {
    const { budget } = this.rules;
    const circles = await this.graph.traps(true);
    const asleep = circles.filter((states) => states.every(({ expansion }) => expansion === 'part'));
    for (const [state] of asleep) {
      if (budget.isSpent) (state as State).expansion = 'none';
      else this.expand(state as State, false);
      if (budget.isTurnOver) await budget.pause();
    }
    return asleep.length > 0;
  }

  private noteError(): void {
    this.statesMax = Math.min(this.statesMax, this.graph.states.length + CHECK_LIMITS.statesAfterError);
  }

  private triggersIn({ marking }: State): readonly Move[] {
    return marking.includes(this.net.interrupted) ? [] : this.net.triggers;
  }

  private expand(state: State, reduces: boolean): void {
    const { marking } = state;
    const live = marking.filter((place, index) => place.isLive && place !== marking[index - 1]);
    const movers = (reduces && live.length > 1 ? this.reducer.choose(marking) : undefined) ?? live;
    const triggers = this.triggersIn(state);
    state.expansion = movers.length === live.length && (!reduces || triggers.length === 0) ? 'full' : 'part';
    const before = this.stacks[0].length;
    for (const place of movers) for (const move of place.moves) this.follow(state, place, move);
    if (!reduces) for (const move of triggers) this.follow(state, this.net.origin, move);
    // The ordinary move is followed first, so that the first error found is close to an ordinary run.
    for (const next of this.stacks[0].splice(before).reverse()) this.stacks[0].push(next);
  }

  private follow(from: State, place: Place, move: Move): void {
    const { net } = this;
    const doubled: Place[] = [];
    let { ending } = move;
    const kept = isFinal(move) ? from.marking.filter(({ kind }) => kind === 'escalated') : [...from.marking];
    const tokens = new Tokens(kept, (target, count) => {
      this.reached.add(target);
      if (count > 1 && target.isExclusive) doubled.push(target);
      if (count <= CHECK_LIMITS.tokensPerPlaceMax) return;
      ending = ABANDONED;
      this.isComplete = false;
    });
    if (move.counter) {
      if (tokens.count(move.counter) >= move.counter.capacity) return;
      tokens.put(move.counter);
    }
    if (!move.stays) tokens.take([place, ...place.counters]);
    const isShut =
      place.kind === 'gate' &&
      from.marking.some(
        ({ kind, level, isLive, join }) => (isLive || join) && kind !== 'gate' && level >= place.level,
      );
    if (!isShut) for (const target of move.gives) tokens.put(target);
    this.joins.settle(tokens);
    if (isFinal(move) && !ending) {
      for (const flag of [net.merged, net.interrupted]) if (from.marking.includes(flag)) tokens.put(flag);
    }
    if (doubled.length > 0) tokens.put(net.merged);

    const edge = {
      from,
      to: this.stateOf(tokens.places, ending),
      place,
      move: isShut ? { gives: [], steps: [] } : move,
    };
    from.edges.push(edge);
    edge.to.arrivals.push(edge);
    this.rules.budget.spend(0, 8);
    if (doubled[0] && this.rules.reportsMerges && !from.marking.includes(net.merged)) {
      this.merges.push({ edge, place: doubled[0] });
      this.noteError();
    }
  }

  private stateOf(places: Place[], given: Ending | undefined): State {
    const isStuck = !given && !places.some(({ isLive }) => isLive);
    const isDeadlock = isStuck && places.some(({ join }) => join);
    const ending: Ending | undefined = isStuck ? (isDeadlock ? ABANDONED : { kind: 'complete' }) : given;
    const marking: Marking = (
      ending && !isDeadlock ? places.filter(({ kind }) => kind === 'escalated') : places
    ).sort((a, b) => a.rank - b.rank);
    const head = ending?.kind === 'caught' ? `caught${ending.event.index}` : (ending?.kind ?? '');
    const key = `${head}:${marking.map(({ rank }) => rank).join()}`;
    let state = this.known.get(key);
    if (state) return state;
    this.known.set(key, (state = new State(marking, ending)));
    this.graph.states.push(state);
    this.rules.budget.spend(1, marking.length);
    if (!ending) this.stacks[marking.includes(this.net.merged) ? 1 : 0].push(state);
    if (isDeadlock) {
      this.deadlocks.push(state);
      this.noteError();
    }
    return state;
  }
}
