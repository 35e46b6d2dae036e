// The places of one scope's net, made on first use, and the moves by which tokens take flows.
import { constantOf } from '../../feel/index.js';
import type { Element, Flow, Sketch } from '../../model/index.js';
import { type Join, type Move, Place, type PlaceKind } from './net.js';
import { type Split, splitOf } from './splits.js';
import { SidePaths } from './side-paths.js';
import { endsScope, isEventSubProcess } from './structure.js';

/** Undefined where data decides, and the gateway is then taken to wait for all that can come. */
function activationOf({ behavior, incoming }: Element, isExecutable: boolean): Join['enough'] | undefined {
  if (behavior.kind !== 'complex') return undefined;
  const { activation } = behavior;
  if (!activation) return isExecutable ? (count) => count === incoming.length : undefined;
  const answers = [0, ...incoming].map((_, count) => {
    const needed = constantOf(activation, new Map([['activationCount', count]]));
    return typeof needed === 'number' ? count >= needed : needed;
  });
  return answers.every((answer) => typeof answer === 'boolean')
    ? (count) => answers[count] === true
    : undefined;
}

export class Places {
  readonly all: Place[] = [];
  /** Places of elements whose moves are yet to be worked out. */
  readonly unbuilt: Place[] = [];
  readonly sidePaths: SidePaths;
  private readonly known = new Map<string, Place>();
  private readonly joins = new Map<Element, Join>();
  private readonly splits = new Map<Element, Split>();

  constructor(
    scope: Element,
    private readonly sketch: Sketch,
  ) {
    this.sidePaths = new SidePaths(scope);
  }

  create(kind: PlaceKind, element: Element, settings?: Partial<Place>): Place {
    const place = Object.assign(new Place(kind, element), settings);
    place.level = this.sidePaths.levelOf(element);
    this.all.push(place);
    return place;
  }

  private once(role: string, element: Element, make: () => Place): Place {
    const key = `${role}${element.index}`;
    const place = this.known.get(key) ?? make();
    this.known.set(key, place);
    return place;
  }

  at(element: Element): Place {
    return this.once('at', element, () => {
      const { type, behavior, outgoing } = element;
      if (type === 'END_EVENT' && behavior.kind === 'pass' && outgoing.length === 0)
        return this.create('end', element);
      const isGate = this.sidePaths.beginsAt(element);
      const place = this.create(isGate ? 'gate' : 'at', element);
      if (isGate || isEventSubProcess(element) || endsScope(element)) place.capacity = 1;
      else place.isExclusive = !this.sidePaths.mayMeetAt(element);
      this.unbuilt.push(place);
      return place;
    });
  }

  escalated(event: Element): Place {
    return this.once('escalated', event, () => this.create('escalated', event, { capacity: 2 }));
  }

  joinAt(gateway: Element): Join | undefined {
    const { kind } = gateway.behavior;
    if (gateway.incoming.length < 2 || (kind !== 'parallel' && kind !== 'inclusive' && kind !== 'complex'))
      return undefined;
    const known = this.joins.get(gateway);
    if (known) return known;
    const enough = activationOf(gateway, this.sketch.isExecutable);
    const inputs = new Map(
      gateway.incoming.map((flow) => [flow, this.create('join', gateway, { isExclusive: true })]),
    );
    const join: Join = {
      kind: kind === 'complex' && !enough ? 'inclusive' : kind,
      gateway,
      inputs: [...inputs.values()],
      inputOf: (flow) => inputs.get(flow) as Place,
      output: this.at(gateway),
      fired: this.create('flag', gateway, { capacity: 1 }),
      enough: enough ?? (() => false),
    };
    for (const input of join.inputs) input.join = join;
    this.joins.set(gateway, join);
    return join;
  }

  /** Where a token that takes the flow comes to. */
  along(flow: Flow): Place {
    const { target } = flow;
    return this.joinAt(target)?.inputOf(flow) ?? this.at(target);
  }

  private splitOf(element: Element): Split {
    const split = this.splits.get(element) ?? splitOf(element, this.sketch);
    this.splits.set(element, split);
    return split;
  }

  /** What a token gives when it is done with the element. */
  after(element: Element): Place[] {
    const split = this.splitOf(element);
    if (split.kind === 'subsets' || split.isChoice) return [this.leaving(element)];
    return element.outgoing.map((flow) => this.along(flow));
  }

  leaving(element: Element): Place {
    return this.once('leaving', element, () =>
      this.create('leaving', element, { moves: this.departures(element) }),
    );
  }

  departures(element: Element): Move[] {
    const split = this.splitOf(element);
    if (split.kind === 'sets') return split.sets.map((flows) => this.taking(flows, split.isChoice));
    // Deciding one flow at a time lets its branch run before the next, where all subsets at once would be too many.
    const { always, optional, otherwise } = split;
    let afterSome: Place | undefined;
    let afterNone: Place | undefined;
    for (let index = optional.length - 1; index >= 0; index--) {
      const undecided = (): Flow[] => optional.slice(index);
      const take = this.taking(optional.slice(index, index + 1), true, afterSome);
      const fallback = otherwise ? [this.taking(otherwise, true)] : [];
      afterNone = this.create('leaving', element, {
        undecided: () => [...undecided(), ...(otherwise ?? [])],
        moves: [take, ...(afterNone ? [this.taking([], true, afterNone)] : fallback)],
      });
      afterSome = this.create('leaving', element, {
        undecided,
        moves: [take, this.taking([], true, afterSome)],
      });
    }
    return [this.taking(always, true, afterNone)];
  }

  private taking(flows: readonly Flow[], isChoice: boolean, next?: Place): Move {
    const gives = [...flows.map((flow) => this.along(flow)), ...(next ? [next] : [])];
    return isChoice ? { gives, steps: [], chosen: flows } : { gives, steps: [] };
  }
}
