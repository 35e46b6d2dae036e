// One scope as a net of places. A move takes one token and gives others, and joins pass by themselves.
// A scope inside it is a single place, with a move for each way in which that scope can end.
import type { Element, Flow } from '../../model/index.js';
import type { FindingStep } from '../../protocol/index.js';

/** `done` and `undo` are never shown. They tell which compensation handlers a run has to complete. */
export type Step = FindingStep | { readonly action: 'done' | 'undo'; readonly element: Element };

/** How a scope can end, as the scope around it sees that. */
export type Ending =
  | { readonly kind: 'complete' }
  /** Something in it threw, and this event outside it interrupts it. */
  | { readonly kind: 'caught'; readonly event: Element }
  /** It cannot end by itself any more. That is an error only if nothing around it can end it. */
  | { readonly kind: 'hang'; readonly culprit: Element }
  /** It has an error already, or was not searched to the end, so the run is not followed. */
  | { readonly kind: 'abandoned' };

export interface Outcome {
  readonly ending: Ending;
  /** The non-interrupting events outside it that it has set off, each at most twice. */
  readonly escalations: readonly Element[];
  readonly steps: readonly Step[];
}

export interface Move {
  readonly gives: readonly Place[];
  readonly steps: readonly Step[];
  /** The token stays, as when a non-interrupting event fires. */
  readonly stays?: boolean;
  /** A place that counts how often the move was made, up to its `capacity`. */
  readonly counter?: Place;
  /** Every other token of the scope goes. */
  clears?: boolean;
  readonly ending?: Ending;
  /** The flows that a split takes by this move. */
  readonly chosen?: readonly Flow[];
}

/**
 * `at`: in an element. `leaving`: about to take flows. `hung`: in a scope that cannot end by itself.
 * `gate`: about to begin a side path. `join`: on a flow into a join. `end`: gone at once.
 * The rest are no tokens but facts about the scope.
 */
export type PlaceKind = 'at' | 'leaving' | 'hung' | 'gate' | 'join' | 'end' | 'escalated' | 'flag';

export class Place {
  /** Tokens of lower rank move first. */
  rank = 0;
  moves: Move[] = [];
  /** The token can move, or stands for one that can. */
  readonly isLive: boolean;
  /** Two tokens here are a multi-merge. */
  isExclusive = false;
  /** More tokens than this say nothing new, and are dropped. */
  capacity = Infinity;
  /** How many non-interrupting boundary events lie between the start and here. */
  level = 0;
  /** They are reset when the token leaves. */
  counters: Place[] = [];
  /** For a split that is decided flow by flow, the flows that it may still take. */
  undecided: (() => readonly Flow[]) | undefined = undefined;
  join: Join | undefined = undefined;
  culprit: Element | undefined = undefined;
  /** It stands for a scope that an instance is in the middle of. */
  isBegun = false;

  constructor(
    readonly kind: PlaceKind,
    readonly element: Element,
  ) {
    this.isLive = kind === 'at' || kind === 'leaving' || kind === 'hung' || kind === 'gate';
  }
}

export interface Join {
  /** An inclusive one goes on when nothing more can come, and a complex one when it has `enough`. */
  readonly kind: 'parallel' | 'inclusive' | 'complex';
  readonly gateway: Element;
  /** One for each incoming flow, in their order. */
  readonly inputs: readonly Place[];
  readonly inputOf: (flow: Flow) => Place;
  readonly output: Place;
  /** A complex gateway has gone on, and swallows the rest of the round. */
  readonly fired: Place;
  readonly enough: (count: number) => boolean;
}

export interface Net {
  /** Its own place stands for the scope: its moves are the starts. */
  readonly origin: Place;
  /** Events that can start an event sub-process for as long as the scope is not interrupted. */
  readonly triggers: readonly Move[];
  readonly places: readonly Place[];
  readonly interrupted: Place;
  /** Marks a run that has had a multi-merge. */
  readonly merged: Place;
}

/** Places in the order of their rank, once for each token. */
export type Marking = readonly Place[];

/** Whether the move does away with the other tokens. */
export function isFinal({ clears, ending }: Move): boolean {
  return clears === true || ending !== undefined;
}

export function successorsOf({ moves, join, kind }: Place): Place[] {
  return kind === 'join' && join ? [join.output] : moves.flatMap(({ gives }) => gives);
}

/** The items and all that can be reached from them. */
export function closure<T>(from: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const found = new Set(from);
  for (const item of found) for (const other of next(item)) found.add(other);
  return found;
}
