// Partial-order reduction. Tokens that cannot meet may move in any order with the same result, so one order
// is explored: in each state one token makes all of its moves while the others stand still.
import type { Joins } from './joins.js';
import { isFinal, type Join, type Marking, type Move, type Net, type Place, successorsOf } from './net.js';
import { isEventSubProcess } from './structure.js';

/** Ends and event sub-processes drain first, then side paths, and otherwise what is earliest in the flow. */
function urgencyOf({ kind, isExclusive, element, level }: Place): number {
  if (kind === 'at' && !isExclusive) return Number.MAX_SAFE_INTEGER - (isEventSubProcess(element) ? 1 : 0);
  return 2 * level - (kind === 'gate' ? 1 : 0);
}

/** Reverse post-order keeps each branch together, and puts it before the rest of the split that began it. */
export function rankPlaces({ origin, places }: Net): void {
  const finished = new Map<Place, number>();
  const seen = new Set([origin]);
  const stack = [{ place: origin, rest: successorsOf(origin) }];
  for (let top; (top = stack.at(-1));) {
    const next = top.rest.pop();
    if (!next) {
      finished.set(top.place, finished.size + 1);
      stack.pop();
    } else if (!seen.has(next)) {
      seen.add(next);
      const rest = successorsOf(next);
      // The rest of a split is visited first, so that it finishes first and ranks last.
      if (next.undecided) rest.sort((a, b) => Number(a.kind === 'leaving') - Number(b.kind === 'leaving'));
      stack.push({ place: next, rest });
    }
  }
  const ranked = places.toSorted(
    (a, b) => urgencyOf(b) - urgencyOf(a) || (finished.get(b) ?? 0) - (finished.get(a) ?? 0),
  );
  for (const [rank, place] of ranked.entries()) place.rank = rank;
}

/**
 * A token that turns into a lane of its own which can only end the scope, as from a boundary event to a
 * terminate event, need not wait there for the others: they are explored when it goes the other way.
 */
export function markLastActs({ places }: Net): void {
  const feeders = new Map<Place, Set<Place>>();
  for (const place of places)
    for (const next of successorsOf(place))
      feeders.set(next, (feeders.get(next) ?? new Set<Place>()).add(place));
  const doomed = new Set<Place>();
  const dooms = (move: Move): boolean =>
    isFinal(move) || (!move.stays && move.gives.length === 1 && doomed.has(move.gives[0] as Place));
  const pending = places.filter(({ moves }) => moves.length > 0 && moves.every(isFinal));
  for (const place of pending) {
    const from = feeders.get(place) ?? new Set<Place>();
    if (
      doomed.has(place) ||
      !place.isLive ||
      (place.isExclusive && from.size > 1) ||
      !place.moves.every(dooms)
    )
      continue;
    doomed.add(place);
    for (const feeder of from) pending.push(feeder);
  }
  for (const { moves, isLive } of places) {
    if (isLive && moves.some((move) => !move.stays && !dooms(move)))
      for (const move of moves) if (!isFinal(move) && dooms(move)) move.clears = true;
  }
}

export class Reducer {
  private readonly successors: (readonly Place[])[] = [];
  /** By rank, the number of the search that last came by. */
  private readonly visits: Int32Array;
  private search = 0;
  private readonly hasWaitingJoins: boolean;

  constructor(
    private readonly net: Net,
    private readonly joins: Joins,
  ) {
    // A gate lets nothing onto a side path while a token is there.
    for (const place of net.places)
      this.successors[place.rank] = [...new Set(successorsOf(place))].filter(({ kind }) => kind !== 'gate');
    this.visits = new Int32Array(net.places.length);
    this.hasWaitingJoins = net.places.some(({ join }) => join && join.kind !== 'parallel');
  }

  /** The tokens whose moves are enough to explore. Undefined if it takes all of them. */
  choose(marking: Marking): Place[] | undefined {
    const isMerged = marking.includes(this.net.merged);
    // With several tokens on one path, it matters which comes first to a join that does not count them.
    if (isMerged && this.hasWaitingJoins) return undefined;
    const chosen: Place[] = [];
    for (const [index, place] of marking.entries()) {
      if (!place.isLive || place === marking[index - 1]) continue;
      chosen.push(place);
      // A token that can only stay or end the scope would keep the others from ever moving.
      if (!place.moves.some((move) => !move.stays && !isFinal(move))) continue;
      const isFree = place.kind === 'gate' || (place.kind === 'at' && !place.isExclusive);
      if (isMerged || isFree || !this.canBeCaughtUp(place, marking)) return chosen;
      chosen.pop();
    }
    return undefined;
  }

  /** Whether another token might come to the place while its own token stands still. It errs towards yes. */
  private canBeCaughtUp(still: Place, marking: Marking): boolean {
    if (!marking.some((place) => place.isLive && place !== still)) return false;
    const search = ++this.search;
    const missing = new Map<Join, number>();
    const queue = marking.filter((place) => place !== still && place.kind !== 'gate');
    for (const { rank } of queue) this.visits[rank] = search;
    for (const place of queue) {
      const { join } = place;
      if (join && join.kind !== 'complex') {
        const awaited = join.kind === 'parallel' ? undefined : this.joins.inputsAhead(join, still);
        const left =
          (missing.get(join) ?? awaited?.size ?? join.inputs.length) - Number(awaited?.has(place) ?? true);
        missing.set(join, left);
        if (left > 0) continue;
      }
      for (const next of this.successors[place.rank] ?? []) {
        if (next === still) return true;
        if (this.visits[next.rank] === search) continue;
        this.visits[next.rank] = search;
        queue.push(next);
      }
    }
    return false;
  }
}
