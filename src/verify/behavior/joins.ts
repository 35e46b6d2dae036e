// When inclusive and complex gateways go on. The rules are those of the engine's elements/joins.ts.
import type { Element, Flow } from '../../model/index.js';
import type { Budget } from '../budget.js';
import { closure, type Join, type Place } from './net.js';
import { previousOf } from './structure.js';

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
  private readonly upstream = new Map<Flow, Set<Element>>();
  private readonly ahead = new Map<Join, Map<Place, readonly Place[]>>();

  constructor(private readonly budget: Budget) {}

  private upstreamOf(flow: Flow): Set<Element> {
    let found = this.upstream.get(flow);
    if (!found) {
      found = closure([flow.source], (element) => (element === flow.target ? [] : previousOf(element)));
      this.upstream.set(flow, found);
      this.budget.spend(0, found.size);
    }
    return found;
  }

  /** The inputs of the join that a token in the place can still come to. */
  inputsAhead(join: Join, place: Place): readonly Place[] {
    const known = this.ahead.get(join) ?? new Map<Place, readonly Place[]>();
    this.ahead.set(join, known);
    let inputs = known.get(place);
    if (!inputs) {
      const { gateway } = join;
      const { element } = place;
      // A token that is leaving is past the boundary events of its element.
      const flows = place.undecided ?? (place.kind === 'leaving' ? element.outgoing : undefined);
      inputs = join.inputs.filter((_, index) => {
        const flow = gateway.incoming[index] as Flow;
        const upstream = this.upstreamOf(flow);
        if (!flows) return upstream.has(element);
        return flows.some((next) => next === flow || (next.target !== gateway && upstream.has(next.target)));
      });
      known.set(place, inputs);
      this.budget.spend(0, 1 + inputs.length / 4);
    }
    return inputs;
  }

  private expectsMore(tokens: Tokens, join: Join): boolean {
    const filled = tokens.filledInputs(join);
    const reaches = (place: Place, isFilled: boolean): boolean =>
      this.inputsAhead(join, place).some((input) => filled.has(input) === isFilled);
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
        kind === 'parallel' ? tokens.filledInputs(join).size < inputs.length : this.expectsMore(tokens, join);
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
    const open = new Set(sources.flatMap((place) => this.inputsAhead(join, place)));
    const closed = join.inputs.filter((input) => !open.has(input));
    const count = closed.filter((input) => filled.has(input)).length;
    const kept = closed.slice(0, join.kind === 'complex' ? count : Math.min(count, 1));
    tokens.places = [...others, ...[...filled].filter((input) => open.has(input)), ...kept];
  }
}
