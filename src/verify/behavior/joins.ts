// When inclusive and complex gateways go on. The rules are those of the engine's elements/joins.ts.
import type { Element, Flow } from '../../model/index.js';
import type { Budget } from '../budget.js';
import { closure, type Join, type Place } from './net.js';
import { jumpsOf } from './structure.js';

/** The tokens of a state while a move is made. */
export class Tokens {
  constructor(
    public places: Place[],
    private readonly onPut: (place: Place, count: number) => void,
  ) {}

  count(place: Place): number {
    let count = 0;
    for (const other of this.places) if (other === place) count++;
    return count;
  }

  put(place: Place): void {
    const count = this.count(place);
    if (count >= place.capacity) return;
    this.onPut(place, count + 1);
    if (place.kind !== 'end') this.places.push(place);
  }

  /** Takes one token from each of the places that has any, and all from a flag. */
  take(places: readonly Place[]): void {
    const wanted = new Set(places);
    this.places = this.places.filter(
      (place) => !(place.kind === 'flag' ? wanted.has(place) : wanted.delete(place)),
    );
  }

  filledInputs(join: Join): Set<Place> {
    return new Set(this.places.filter((place) => place.join === join));
  }
}

export class Joins {
  private readonly ahead = new Map<Join, Map<Place, ReadonlySet<Place>>>();

  constructor(private readonly budget: Budget) {}

  /** The inputs of the join that a token in the place can still come to, without passing the join. */
  inputsAhead(join: Join, place: Place): ReadonlySet<Place> {
    const known = this.ahead.get(join) ?? new Map<Place, ReadonlySet<Place>>();
    this.ahead.set(join, known);
    const cached = known.get(place);
    if (cached) return cached;
    const inputs = new Set<Place>();
    const along = (flows: readonly Flow[]): Element[] => {
      for (const flow of flows) if (flow.target === join.gateway) inputs.add(join.inputOf(flow));
      return flows.map(({ target }) => target).filter((target) => target !== join.gateway);
    };
    const { element, kind, undecided } = place;
    // A token that is leaving is past the boundary events of its element.
    const from = kind === 'leaving' ? along(undecided?.() ?? element.outgoing) : [element];
    const passed = closure(from, (other) => [...along(other.outgoing), ...jumpsOf(other)]);
    known.set(place, inputs);
    this.budget.spend(0, 8 + inputs.size + passed.size / 4);
    return inputs;
  }

  private expectsMore(tokens: Tokens, join: Join): boolean {
    const filled = tokens.filledInputs(join);
    const reaches = (place: Place, isFilled: boolean): boolean => {
      for (const input of this.inputsAhead(join, place)) if (filled.has(input) === isFilled) return true;
      return false;
    };
    const live = tokens.places.filter(({ isLive }) => isLive);
    if (live.some((place) => reaches(place, false))) return true;
    return tokens.places.some(
      (place) =>
        place.join !== undefined &&
        place.join !== join &&
        !tokens.places.includes(place.join.fired) &&
        reaches(place, false) &&
        (live.length > 0 || !reaches(place, true)),
    );
  }

  private tryJoin(tokens: Tokens, join: Join): boolean {
    const { kind, inputs, fired, output } = join;
    if (kind === 'complex' && tokens.count(fired) === 0) {
      if (!join.enough(tokens.filledInputs(join).size)) return false;
      tokens.put(fired);
      if (!this.expectsMore(tokens, join)) tokens.take([...inputs, fired]);
    } else {
      const waits =
        kind === 'parallel'
          ? tokens.places.length < inputs.length || tokens.filledInputs(join).size < inputs.length
          : this.expectsMore(tokens, join);
      if (waits) return false;
      tokens.take([...inputs, fired]);
      if (kind === 'complex') return true;
    }
    tokens.put(output);
    return true;
  }

  /** Lets every join go on that can. */
  settle(tokens: Tokens): void {
    for (;;) {
      const waiting = new Set<Join>();
      for (const { join } of tokens.places) if (join) waiting.add(join);
      const joins = [...waiting];
      // A parallel join passes as a token arrives, and the others when the scope is settled after that.
      const passes = (isParallel: boolean): boolean =>
        joins.some((join) => (join.kind === 'parallel') === isParallel && this.tryJoin(tokens, join));
      if (passes(true) || passes(false)) continue;
      for (const join of joins) if (join.kind !== 'parallel') this.forgetBranches(tokens, join);
      return;
    }
  }

  /**
   * Once no token can come to some inputs any more, it does not matter which of them were filled. Moving
   * their tokens to the first of them turns the 2^n subsets of n finished branches into one state, or into n.
   */
  private forgetBranches(tokens: Tokens, join: Join): void {
    const filled = tokens.filledInputs(join);
    const others = tokens.places.filter((place) => place.join !== join);
    if (others.length + filled.size < tokens.places.length) return;
    const sources = others.filter((place) => place.isLive || place.join);
    if (join.kind === 'complex') sources.push(join.output);
    const open = new Set(sources.flatMap((place) => [...this.inputsAhead(join, place)]));
    const closed = join.inputs.filter((input) => !open.has(input));
    const count = closed.filter((input) => filled.has(input)).length;
    const kept = closed.slice(0, join.kind === 'complex' ? count : Math.min(count, 1));
    tokens.places = [...others, ...[...filled].filter((input) => open.has(input)), ...kept];
  }
}
